import { call, say } from '@muster/testkit';

export const sh = (command, more) => call('bash', { command, ...more });

/** A model that makes the calls which a message lists, as JSON. */
export function obeying({ messages }) {
  const at = messages.findLastIndex(({ role, content }) => role === 'user' && /\[\{"pieces"|^\[]$/.test(content));
  const replies = JSON.parse(/\[\{"pieces".*]|^\[]$/s.exec(messages[at]?.content)?.[0] ?? '[]');
  return replies[messages.slice(at).filter(({ role }) => role === 'assistant').length] ?? say('Done.');
}

export const orders = (...replies) => JSON.stringify(replies);

/** The results of that turn's calls, the setup's among them. */
export async function does(s, ...replies) {
  const turn = await s.run(orders(...replies));
  expect(turn.error).toBeNull();
  return (await s.events('tool.finished')).filter(({ turnId }) => turnId === turn.id);
}

export const outputOf = async (s, command) =>
  (await does(s, sh(command))).at(-1).text.replace(/\n?\[exit code 0]$/, '');
