import type { Model } from '@muster/agent';
import { ATTACHMENT_LIMITS, type Dialect, type MediaKind } from '@muster/contracts';
import type { Profile } from '@muster/models';

/** The only two that Chat Completions names. */
export const AUDIO_FORMATS = new Map([
  ['audio/wav', 'wav'],
  ['audio/mpeg', 'mp3'],
]);
const VIDEO_TYPES = ['video/mp4', 'video/mpeg', 'video/quicktime', 'video/webm'];

/** What each dialect has a place for. Anthropic refuses a request over 32 MB, its text included. */
const CARRIES: Record<Dialect, { kinds: MediaKind[]; bytes?: number }> = {
  'openai-chat': { kinds: ['image', 'pdf', 'audio', 'video'] },
  'openai-responses': { kinds: ['image', 'pdf'] },
  anthropic: { kinds: ['image', 'pdf'], bytes: 28 * 1024 * 1024 },
  ollama: { kinds: ['image'] },
};

/** What both a model and its dialect take. */
export const sightOf = (dialect: Dialect, { media }: Profile): Model['sight'] => ({
  mediaBytes: CARRIES[dialect].bytes ?? ATTACHMENT_LIMITS.requestBytes,
  takes: ({ kind, mediaType }) =>
    media.includes(kind) &&
    CARRIES[dialect].kinds.includes(kind) &&
    (kind !== 'audio' || AUDIO_FORMATS.has(mediaType)) &&
    (kind !== 'video' || VIDEO_TYPES.includes(mediaType)),
});
