import { useDatabase } from '@muster/testkit/database';
import { abandon } from '../src/log/claims.ts';
import { freeSlot, takeSlot } from '../src/models/provider-slots.ts';
import { createProvider, sealSecrets } from '../src/models/providers.ts';
import { Policies } from '../src/policies.ts';
import { SEALED } from '../src/secrets/sealed-columns.ts';

const database = useDatabase();
const newPolicies = (env) => new Policies(database.as('agent-worker'), database.sealer, Object.values(SEALED), {}, env);

function addProvider(secrets = {}, config = {}) {
  const provider = { id: 'p', config: { baseUrl: 'http://127.0.0.1/v1', ...config } };
  return createProvider(database.db, {
    ...provider,
    sealedSecrets: sealSecrets(database.sealer, provider, secrets),
    entered: [],
    removed: [],
    catalogId: null,
  });
}

async function slotRequest() {
  const session = await database.addSession();
  await database.queueTurn(session);
  const { epoch } = await database.claim(session.id);
  return { holder: { id: session.id, epoch }, providerId: 'p', userId: session.userId, count: 1, priority: 'normal' };
}

const isTaken = async (request) => (await takeSlot(database.as('agent-worker'), request)).isTaken;

test('a provider lends no more slots than it has, and a repeated request keeps its own', async () => {
  await addProvider();
  const holder = await slotRequest();
  const waiting = await slotRequest();
  expect([await isTaken(holder), await isTaken(waiting), await isTaken(holder)]).toEqual([true, false, true]);
  await freeSlot(database.db, holder.holder);
  expect(await isTaken(waiting)).toBe(true);
});

test('a slot ends with the claim of its holder', async () => {
  await addProvider();
  const holder = await slotRequest();
  const next = await slotRequest();
  await isTaken(holder);
  await abandon(database.db, { sessionId: holder.holder.id, epoch: 1 }, 0);
  // The statement that removes a stale slot does not see it gone.
  await isTaken(next);
  expect([await isTaken(next), await isTaken(holder)]).toEqual([true, false]);
});

test("a provider's key is masked, whether it is stored or comes from the environment", async () => {
  await addProvider({ apiKey: 'stored quince lantern' }, { apiKeyEnv: 'TEAM_KEY' });
  const masker = await newPolicies({ TEAM_KEY: 'given walnut harbour' }).masker('everyone');
  expect(masker.mask('a stored quince lantern, a given walnut harbour')).not.toMatch(/quince|walnut/);
});

test('secrets are decrypted again only when they have changed, also if no change is announced', async () => {
  await addProvider({ apiKey: 'stored quince lantern' });
  let opened = 0;
  const credentials = (source) => {
    opened++;
    return SEALED.provider.credentials(source);
  };
  const env = { TEAM_KEY: 'given walnut harbour' };
  const policies = new Policies(
    database.as('agent-worker'),
    database.sealer,
    [{ ...SEALED.provider, credentials }],
    {},
    env,
  );
  const maskLater = async () => {
    policies.loads.delete('maskers');
    return (await policies.masker('everyone')).mask(env.TEAM_KEY);
  };
  expect([await maskLater(), await maskLater(), opened]).toEqual([env.TEAM_KEY, env.TEAM_KEY, 1]);
  await database.query(`update providers set config = config::jsonb || '{"apiKeyEnv": "TEAM_KEY"}'`);
  expect(await maskLater()).not.toContain('walnut');
  await database.query("update providers set sealed_secrets = 'other'");
  await maskLater();
  expect(opened).toBe(3);
});

test('a cached query runs once until a change is announced, and a failure is not kept', async () => {
  const policies = newPolicies();
  let runs = 0;
  const query = async () => {
    if (++runs === 1) throw new Error('Postgres is away.');
    return runs;
  };
  const cached = () => policies.cached(query, 3_600_000);
  await expect(cached()).rejects.toThrow('away');
  expect([...(await Promise.all([cached(), cached()])), await cached()]).toEqual([2, 2, 2]);
  policies.forget();
  expect(await cached()).toBe(3);
});
