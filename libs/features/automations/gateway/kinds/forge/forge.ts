import { type Forge, messageOf, Refusal } from '@muster/contracts';
import type { Db, Policies, Sealer } from '@muster/db';
import type { PullFollowers } from '@muster/features/workspaces/gateway';
import { forgeOfWorkspace } from '@muster/features/workspaces/queries';
import { type ForgeClient, signatureProblem } from '@muster/forges';
import { notFound } from '@muster/gateway-kit';
import type { AddressGuard } from '@muster/service-kit';
import { USUAL_FORGE_SETTINGS } from '../../../contract/triggers.ts';
import { arrivalOf } from '../../../queries/forge/arrivals.ts';
import { kindsFor } from '../../../queries/forge/causes.ts';
import { addForgeSettings, changeForgeSettings, forgeSettingsOf, pollSoon } from '../../../queries/forge/settings.ts';
import type { Arrival } from '../../../queries/receiving.ts';
import { noteConnection, type Receiver } from '../../../queries/triggers.ts';
import { handleOf } from '../../../rules/mentions.ts';
import { type Admission, filtered, jsonOf, refused } from '../../../rules/payload.ts';
import type { Incoming, Kind } from '../kind.ts';

export interface ForgeServices {
  db: Db;
  sealer: Sealer;
  guard: AddressGuard;
  policies: Policies;
  followers: PullFollowers;
}

type Arrivals = [Arrival, ...Arrival[]];

const withoutEvent = (admission: Admission, text?: string): Arrivals => [
  { trigger: 'event', eventId: null, admission, about: text ? { text, url: null } : null },
];

async function read(
  { db, policies, followers: { entries: followers } }: ForgeServices,
  forge: ForgeClient,
  { headers, body }: Incoming,
  receiver: Receiver,
): Promise<Arrivals> {
  const payload = jsonOf(body.toString());
  if (payload === undefined)
    return withoutEvent(
      refused('unreadable', "The payload is not JSON. Set the webhook's content type to application/json."),
    );
  const notice = forge.readWebhook(headers, payload);
  if (notice.project && notice.project.toLowerCase() !== forge.project.toLowerCase())
    return withoutEvent(filtered("It is about another repository than the workspace's."), notice.name);
  for (const follower of followers) await follower.onChanged(receiver.workspaceId, notice);
  const settings = await forgeSettingsOf(db, receiver.scheduleId);
  if (!settings) throw notFound('trigger');
  const arrivals: Arrival[] = [];
  for (const event of await notice.events())
    arrivals.push(await arrivalOf({ db, policies, forge, receiver, settings, followers }, event));
  const [first, ...others] = arrivals;
  if (!first) return withoutEvent(filtered('No trigger runs for such an event.'), notice.name);
  await pollSoon(db, receiver.workspaceId, receiver.scheduleId);
  return [first, ...others];
}

/** The forge is polled in any case, so a webhook only makes a trigger quicker, and one that is lost loses nothing. */
export const forgeKind = (name: Forge, services: ForgeServices): Kind => ({
  field: 'forge',

  async prepare({ workspaceId, forge: before }, { forge: given = {} }) {
    if (before) return (tx, id) => changeForgeSettings(tx, id, given);
    using opened = await forgeOfWorkspace(services, workspaceId);
    if (opened.kind !== name)
      throw new Refusal('invalid_request', `kind: the workspace's repository is on ${opened.kind}, not on ${name}.`);
    const settings = { ...USUAL_FORGE_SETTINGS, handle: handleOf((await opened.forge.self()).login), ...given };
    const { cursor } = await opened.forge.poll(undefined, kindsFor(settings));
    return async (tx, scheduleId) => {
      await addForgeSettings(tx, { ...settings, scheduleId, cursor });
      await noteConnection(tx, scheduleId);
    };
  },

  async check({ workspaceId }) {
    using opened = await forgeOfWorkspace(services, workspaceId);
    await opened.forge.poll(undefined, []);
  },

  async subscribe({ workspaceId }, url, secret) {
    using opened = await forgeOfWorkspace(services, workspaceId);
    await opened.forge.subscribe(url, secret);
  },

  hook: {
    signatureProblem: ({ headers, body }, secret) => signatureProblem(name, headers, body, secret),
    async read(incoming, receiver) {
      try {
        using opened = await forgeOfWorkspace(services, receiver.workspaceId);
        return await read(services, opened.forge, incoming, receiver);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        await pollSoon(services.db, receiver.workspaceId);
        return withoutEvent(refused('unreachable', `${messageOf(error)} The next poll takes the event up.`));
      }
    },
  },
});
