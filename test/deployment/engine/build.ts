// Builds the images ahead of the tests, which then find every layer cached.
import { buildImages } from './images.ts';

await buildImages('podman');
