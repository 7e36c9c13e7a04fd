import assert from 'node:assert/strict';
import { randomInt, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LAST_WORD = 'the-end';

export const reading = (name, steps) => ({
  steps,
  tool: 'read_file',
  args: { path: `${name}-{n}` },
  wanted: LAST_WORD,
});
export const STREAMING = { deltas: 200, gapMs: 20 };

/** A folder with the files that `reading` names: `small` ones of 256 bytes and `large` ones of 4 KiB. */
export function makeFiles() {
  const folder = fs.mkdtempDisposableSync(join(tmpdir(), 'muster-bench-'));
  const words = Array.from({ length: 400 }, () => randomInt(36 ** 6).toString(36));
  const prose = (bytes) =>
    Array.from({ length: bytes / 4 }, (_, at) => words[randomInt(400)] + (at % 10 === 9 ? '\n' : ' '))
      .join('')
      .slice(0, bytes - LAST_WORD.length) + LAST_WORD;
  for (let n = 0; n < 200; n++) {
    fs.writeFileSync(join(folder.path, `small-${n}`), prose(256));
    fs.writeFileSync(join(folder.path, `large-${n}`), prose(4096));
  }
  return folder;
}

/** Runs one turn that the model plays as `order` says, and fails unless all of its steps and text came through. */
export async function runTurn(model, conversation, order) {
  const [id, requests, lagsMs, sentAt] = [randomUUID(), [], [], performance.now()];
  let firstTextMs;
  model.times.set(id, requests);
  await conversation.turn(JSON.stringify({ id, ...order }), (text) => {
    const now = performance.now();
    firstTextMs ??= now - sentAt;
    for (const time of text.trim().split(' ')) lagsMs.push(now - time);
  });
  model.times.delete(id);
  assert.deepEqual([requests.length - 1, lagsMs.length], [order.steps ?? 0, order.deltas ?? 1]);
  return { requests, lagsMs, firstTextMs };
}

/** One turn in each of `count` new conversations, begun evenly over `overMs`. */
export async function runTurns(model, server, count, order, overMs = 0) {
  const conversations = [];
  while (conversations.length < count) conversations.push(await server.open());
  const began = performance.now();
  const turns = await Promise.all(
    conversations.map((one, at) => sleep((overMs * at) / count).then(() => runTurn(model, one, order))),
  );
  const seconds = (performance.now() - began) / 1000;
  for (const conversation of conversations) conversation.close();
  return { turns, seconds };
}
