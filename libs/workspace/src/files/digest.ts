import { hash } from 'node:crypto';

const DIGEST_CHARS = 32;

export const digestOf = (content: string | Uint8Array): string => hash('sha256', content).slice(0, DIGEST_CHARS);
