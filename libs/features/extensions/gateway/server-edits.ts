import { MCP_LIMITS, type McpConfig, Refusal, type User } from '@muster/contracts';
import type { Db, Sealer } from '@muster/db';
import { type Entry, filledIn, remoteProblem, secretsIn, variablesIn } from '@muster/mcp';
import type { McpServer } from '../contract/mcp.ts';
import type { Owner } from '../contract/owners.ts';
import { hasSignIns } from '../queries/links.ts';
import {
  addServer,
  changeServer,
  findServerNamed,
  openServer,
  type SeenServer,
  type ServerRow,
  sealServer,
} from '../queries/servers.ts';

type Values = Record<string, string>;

export const OTHER_KEY = 'This server was stored under another MUSTER_SECRET_KEY. Import it again.';

/** One that is shadowed may be used elsewhere, so what it needs to work there comes first. */
function stateOf({ enabled, missing, condition, shadowedBy }: SeenServer): McpServer['state'] {
  if (!enabled) return 'off';
  if (missing.length) return 'needs_values';
  if (condition && condition !== 'ready') return condition;
  return shadowedBy.length ? 'shadowed' : (condition ?? 'unused');
}

export function serverView(row: SeenServer): McpServer {
  const { id, workspaceId, userId, name, transport, summary, enabled, variables, missing, allowedHosts } = row;
  const { timeoutSeconds, toolCount, lastError, lastErrorAt, shadowedBy, createdAt } = row;
  return {
    id,
    workspaceId,
    userId,
    name,
    transport,
    summary,
    state: stateOf(row),
    enabled,
    variables,
    missing,
    allowedHosts,
    timeoutSeconds,
    isSignedIn: row.sealedGrant !== null,
    toolCount,
    lastError,
    lastErrorAt,
    warnings: [...row.warnings, ...(row.remarks ?? [])],
    shadowedBy,
    createdAt,
  };
}

/** Of the values that are given, only those that it refers to are kept. */
function secretFields(sealer: Sealer, id: string, config: McpConfig, given: Values) {
  const names = variablesIn(config, given);
  const variables = Object.fromEntries(Object.entries(given).filter(([name]) => names.variables.includes(name)));
  return { ...names, sealed: sealServer(sealer, id, { config, variables, secrets: secretsIn(config, variables) }) };
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Whether importing it would drop what its owner may not have at hand. */
export async function wouldLoseSecrets(
  tx: Db,
  sealer: Sealer,
  owner: Owner,
  { name, config }: Entry,
  { variables: given = {}, replace }: { variables?: Values | undefined; replace?: boolean | undefined },
): Promise<boolean> {
  const server = replace ? undefined : await findServerNamed(tx, owner, name);
  const old = server && openServer(sealer, server);
  if (!old || isSame(old.config, config)) return false;
  const { missing } = variablesIn(config, given);
  const secrets = secretsIn(config, given).filter((one) => !missing.some((variable) => one.includes(variable)));
  const losesValues = Object.keys(old.variables).some((variable) => !Object.hasOwn(given, variable));
  const losesSecrets =
    replace === false ? old.secrets.some((one) => !secrets.includes(one)) : secrets.length < old.secrets.length;
  return losesValues || losesSecrets || hasSignIns(tx, server.id);
}

/** Pasted again unchanged, a server keeps its values and sign-ins. Changed, it might take them elsewhere. Returns its id. */
export async function importServer(
  tx: Db,
  sealer: Sealer,
  { user, owner }: { user: User; owner: Owner },
  { config, ...entry }: Entry,
  given: Values,
): Promise<string> {
  const old = await findServerNamed(tx, owner, entry.name);
  const { enabled, warnings, timeoutSeconds = old?.timeoutSeconds ?? MCP_LIMITS.usualTimeoutSeconds } = entry;
  const fields = { ...entry, transport: config.transport, timeoutSeconds, trusted: user.role === 'admin' };
  if (!old) return addServer(tx, owner, (id) => ({ ...fields, ...secretFields(sealer, id, config, given) }));
  if (isSame(openServer(sealer, old)?.config, config))
    await editServer(tx, sealer, user, old, { enabled, warnings, timeoutSeconds, variables: given });
  else {
    const allowedHosts = [...new Set([...old.allowedHosts, ...entry.allowedHosts])];
    await changeServer(tx, old.id, { ...fields, allowedHosts, ...secretFields(sealer, old.id, config, given) }, true);
  }
  return old.id;
}

export async function editServer(
  tx: Db,
  sealer: Sealer,
  user: User,
  server: ServerRow,
  {
    variables: given = {},
    ...fields
  }: Partial<Pick<McpServer, 'enabled' | 'allowedHosts' | 'timeoutSeconds' | 'warnings'> & { variables: Values }>,
): Promise<void> {
  const old = openServer(sealer, server);
  const isChanged = server.variables.some((name) => Object.hasOwn(given, name) && given[name] !== old?.variables[name]);
  if (!isChanged) return changeServer(tx, server.id, fields, false);
  if (!old) throw new Refusal('conflict', OTHER_KEY);
  const { config } = old;
  const values = { ...old.variables, ...given };
  const problem = remoteProblem(config, values);
  if (problem) throw new Refusal('invalid_request', `variables: with these, ${problem}`);
  const [from, to] = [old.variables, values].map(
    (some) => config.transport !== 'stdio' && URL.parse(filledIn(config, some).url)?.origin,
  );
  if (from && from !== to && Object.keys(old.variables).some((name) => !Object.hasOwn(given, name)))
    throw new Refusal('invalid_request', 'variables: that changes its host, so give all of them again.');
  const trusted = from === to ? server.trusted : user.role === 'admin';
  await changeServer(tx, server.id, { ...fields, trusted, ...secretFields(sealer, server.id, config, values) }, true);
}
