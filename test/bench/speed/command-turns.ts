import { routes } from '@muster/api';
import { follow } from '@muster/client';
import { call, say } from '@muster/testkit';

export const filesOf = (count) => ({
  '.gitignore': 'node_modules\n',
  ...Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/a${n % 40}/b${n % 1500}/${n}.py`,
      `value_${n} = ${n * 7919}\n`.repeat(100),
    ]),
  ),
});

/** A turn's text is a command, and how often to run it. */
export function script({ messages }) {
  const at = messages.findLastIndex(({ role, content }) => role === 'user' && /^\[\d/.test(content));
  const [times, command] = JSON.parse(messages[at].content);
  const done = messages.slice(at).filter(({ role }) => role === 'tool').length;
  // Muster stops a turn that makes the same call again and again.
  return done < times ? call('bash', { command: `${command} # ${done}` }) : say('Done.');
}

/** The milliseconds to the end of a turn's first command, and to its own. */
export async function timedTurn(s, command, times = 1) {
  const { lastSeq } = await s.client.call(routes.getSession, { params: s });
  const began = performance.now();
  const turn = await s.send(JSON.stringify([times, command]));
  let first;
  for await (const event of follow(s.client, s.id, { after: lastSeq, signal: AbortSignal.timeout(600_000) })) {
    if (event.type === 'tool.finished' && event.status !== 'ok') throw new Error(event.text);
    if (event.type === 'tool.finished' && event.name === 'bash') first ??= performance.now() - began;
    if (event.type === 'approval.requested') throw new Error(event.reason);
    if (event.type === 'turn.finished') break;
  }
  return { turn, first, all: performance.now() - began };
}
