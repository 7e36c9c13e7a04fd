export { Docker } from './docker.ts';
export { buildImages, IMAGES, USES_STAND_INS } from './images.ts';
export { Podman, whyNoPodman } from './podman.ts';
