import { routes } from '@muster/api';
import { followLists } from '@muster/client';
import { call, openSession, say, until } from '@muster/testkit';
import { query, useSharedStack } from '../support.ts';
import { gone, seen, useBrowser } from './support.ts';

const stack = useSharedStack();
const { open } = useBrowser(stack);

/** With the page's timers stopped, nothing that polls can bring the news. */
async function stopPolling(context) {
  await context.addInitScript(() => {
    window.setInterval = () => 0;
  });
}

test('the list and the inbox follow changes in every tab, also those that no signal announced', async () => {
  const user = await stack.addUser('member');
  const first = await open('/inbox', { user });
  await stopPolling(first.context());
  await first.reload();
  await seen(first, 'Nothing waits for you');
  const second = await first.context().newPage();
  await second.goto('/inbox');
  await seen(second, 'Nothing waits for you');
  const locks = () => first.evaluate(() => navigator.locks.query());
  await until('one tab to listen, and one to stand by', async () => (await locks()).pending.length === 1);
  expect((await locks()).held).toHaveLength(1);

  const s = await openSession(stack, [call('ask_user', { question: 'Tea or coffee?' }), say('Good.')], {
    client: user.client,
  });
  const turn = await s.send('Breakfast');
  for (const page of [first, second]) await Promise.all([seen(page, 'Tea or coffee?'), seen(page, /^Waiting$/)]);

  await second.close();
  await s.ended(await s.cancel(turn));
  await Promise.all([gone(first, 'Tea or coffee?'), gone(first, /^Waiting$/)]);
  await query(stack.run.databaseUrl, "update sessions set title = 'Unannounced' where id = $1", [s.id]);
  await seen(first, 'Unannounced');
});

test('a stream of versions ends with its token', async () => {
  const user = await stack.addUser('member');
  const versions = followLists(user.client);
  expect((await versions.next()).value).toEqual(await user.client.call(routes.getListVersions, {}));
  await query(stack.run.databaseUrl, 'update tokens set revoked_at = now() where user_id = $1', [user.id]);
  await expect(Array.fromAsync(versions)).rejects.toMatchObject({ problem: { status: 401 } });
});
