import type { LoadedImage, Message } from '@muster/agent';

// Ten of the largest stay under Anthropic's 32 MB a request. Old ones go five at a time, since each drop empties the cache.
const MAX_IMAGES = 10;
const DROPPED_AT_ONCE = 5;

const UNSEEN = '[This model does not take images, so you cannot see it.]';
const DROPPED = '[The image is no longer shown. Read it again if you need it.]';

/**
 * Puts the images of tool results where every dialect takes them: in a message after the step's last result.
 * Without `load`, the model does not see, and is told so.
 */
export async function withImages(
  history: readonly Message[],
  load: ((ref: string) => Promise<Buffer | undefined>) | undefined,
): Promise<readonly Message[]> {
  const count = history.reduce(
    (sum, message) => sum + (message.role === 'tool' ? (message.images?.length ?? 0) : 0),
    0,
  );
  if (!count) return history;
  let toDrop = Math.ceil(Math.max(count - MAX_IMAGES, 0) / DROPPED_AT_ONCE) * DROPPED_AT_ONCE;
  const messages: Message[] = [];
  let images: LoadedImage[] = [];
  for (const [index, message] of history.entries()) {
    const notes: string[] = [];
    for (const { ref, mediaType } of (message.role === 'tool' && message.images) || []) {
      const bytes = toDrop-- > 0 ? undefined : await load?.(ref).catch(() => undefined);
      if (bytes) images.push({ mediaType, base64: bytes.toString('base64') });
      else notes.push(load ? DROPPED : UNSEEN);
    }
    messages.push(notes.length ? { ...message, text: [message.text, ...notes].join('\n') } : message);
    if (!images.length || history[index + 1]?.role === 'tool') continue;
    messages.push({ role: 'user', text: '[Muster] The images from the results above, in their order:', images });
    images = [];
  }
  return messages;
}
