import { routes } from '@muster/api';
import type { Client } from '@muster/client';

/** Until the first admin has another way into the console, each start makes them a link. */
export async function firstSignInLink(admin: Client, url: string): Promise<string | undefined> {
  const me = await admin.call(routes.getMe, {});
  if (me.hasPassword || me.usesSso) return undefined;
  const { pathname, hash } = new URL((await admin.call(routes.createSignInLink, { params: me })).url);
  return url + pathname + hash;
}
