import {
  type AgentRole,
  type ProviderSecrets,
  type Settings,
  USUAL_WORKSPACE,
  type WorkspaceModels,
} from '@muster/contracts';
import { ModelChoice } from '@muster/models';
import { Masker, type WorkspacePolicy } from '@muster/policy';
import { allRoles } from './agent-roles.ts';
import { openCredential } from './copies.ts';
import type { Db } from './database.ts';
import { openGrant } from './extensions/grants.ts';
import { type ExtensionsInUse, extensionsInUse } from './extensions/owners.ts';
import { openServer } from './extensions/servers.ts';
import { type MemoryInUse, memoryInUse } from './memory/in-use.ts';
import { openAgentEnv } from './outside-agents.ts';
import { findModelAt, type ModelAt, openSecrets } from './providers.ts';
import { rulesIn } from './rules.ts';
import type { Sealer } from './sealer.ts';
import { type OpenSecret, openWorkspaceSecrets } from './workspace-secrets.ts';

// Changes are announced, so these matter only if that message is lost.
const POLICY_FRESH_MS = 1000;
const MASKER_FRESH_MS = 5000;
const MAX_CACHED = 5000;

interface Cached<Value> {
  value: Promise<Value>;
  until: number;
}

function cached<Value>(known: Cached<Value> | undefined, freshMs: number, load: () => Promise<Value>): Cached<Value> {
  if (known && known.until > performance.now()) return known;
  const entry = { value: load(), until: performance.now() + freshMs };
  entry.value.catch(() => Object.assign(entry, { until: 0 }));
  return entry;
}

function credentialsIn({ apiKey, bearerToken, headers = {}, proxy }: ProviderSecrets): (string | undefined)[] {
  // Other headers hold such things as an app's name, which files may well hold too.
  const secretHeaders = Object.entries(headers).filter(([name]) =>
    /key|token|secret|auth|cookie|password|signature/i.test(name),
  );
  return [
    apiKey,
    bearerToken,
    proxy && URL.parse(proxy)?.password,
    ...secretHeaders.map(([, value]) => value.replace(/^(Bearer|Basic) /i, '')),
  ];
}

/** Rules, settings, models and the secrets to mask, as one process knows them. */
export class Policies {
  private readonly byWorkspace = new Map<string, Cached<WorkspacePolicy>>();
  private readonly models = new Map<string, Cached<ModelAt | undefined>>();
  /** For what cannot wait: the masker that was loaded last. */
  lastMasker: Masker | undefined;
  private knownBudgets: Cached<boolean> | undefined;
  private knownExtensions: Cached<ExtensionsInUse> | undefined;
  private knownMemory: Cached<MemoryInUse> | undefined;
  private knownRoles: Cached<AgentRole[]> | undefined;
  private knownSecrets: Cached<OpenSecret[]> | undefined;
  private knownMasker: Cached<Masker> | undefined;

  /** `env` is where providers' keys may come from. */
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  of(workspaceId: string, afresh = false): Promise<WorkspacePolicy> {
    const entry = cached(afresh ? undefined : this.byWorkspace.get(workspaceId), POLICY_FRESH_MS, () =>
      this.load(workspaceId),
    );
    if (this.byWorkspace.size === MAX_CACHED) this.byWorkspace.clear();
    this.byWorkspace.set(workspaceId, entry);
    return entry.value;
  }

  /** The model that `provider/id` names. That there is none is not kept, so a new one can be used at once. */
  async model(name: string): Promise<ModelAt | undefined> {
    const entry = cached(this.models.get(name), POLICY_FRESH_MS, () => findModelAt(this.db, name));
    if (this.models.size === MAX_CACHED) this.models.clear();
    this.models.set(name, entry);
    const found = await entry.value;
    if (!found && this.models.get(name) === entry) this.models.delete(name);
    return found;
  }

  /** As `choiceIn`, from the models that are kept. */
  choice(workspace: WorkspaceModels, team: Settings): ModelChoice {
    return new ModelChoice(team, workspace, async (name) => {
      const at = await this.model(name);
      return at && `${at.provider.id}/${at.found.model.id}`;
    });
  }

  /** While there is none, a model call need not ask Postgres for a hold. */
  hasBudgets(): Promise<boolean> {
    this.knownBudgets = cached(
      this.knownBudgets,
      POLICY_FRESH_MS,
      async () => (await this.db.selectFrom('budgets').select('id').limit(1).execute()).length > 0,
    );
    return this.knownBudgets.value;
  }

  /** While there are none, a turn need not ask Postgres for its own. */
  extensions(): Promise<ExtensionsInUse> {
    this.knownExtensions = cached(this.knownExtensions, POLICY_FRESH_MS, () => extensionsInUse(this.db));
    return this.knownExtensions.value;
  }

  /** The same for memories, and for collections that are recalled automatically. */
  memory(): Promise<MemoryInUse> {
    this.knownMemory = cached(this.knownMemory, POLICY_FRESH_MS, () => memoryInUse(this.db));
    return this.knownMemory.value;
  }

  roles(): Promise<AgentRole[]> {
    this.knownRoles = cached(this.knownRoles, POLICY_FRESH_MS, () => allRoles(this.db));
    return this.knownRoles.value;
  }

  /** Of every workspace. */
  secrets(): Promise<OpenSecret[]> {
    this.knownSecrets = cached(this.knownSecrets, MASKER_FRESH_MS, () => openWorkspaceSecrets(this.db, this.sealer));
    return this.knownSecrets.value;
  }

  masker(): Promise<Masker> {
    this.knownMasker = cached(this.knownMasker, MASKER_FRESH_MS, () => this.loadMasker());
    return this.knownMasker.value;
  }

  forget(): void {
    this.byWorkspace.clear();
    this.models.clear();
    this.knownMasker = undefined;
    this.knownBudgets = undefined;
    this.knownExtensions = undefined;
    this.knownMemory = undefined;
    this.knownRoles = undefined;
    this.knownSecrets = undefined;
  }

  private async load(workspaceId: string): Promise<WorkspacePolicy> {
    const [{ settings }, rules] = await Promise.all([
      this.db.selectFrom('workspaces').select('settings').where('id', '=', workspaceId).executeTakeFirstOrThrow(),
      rulesIn(this.db, workspaceId),
    ]);
    return { settings: { ...USUAL_WORKSPACE, ...settings }, rules };
  }

  private async loadMasker(): Promise<Masker> {
    const { db, sealer } = this;
    const providers = await db.selectFrom('providers').select(['id', 'config', 'sealedSecrets']).execute();
    const workspaces = await db
      .selectFrom('workspaces')
      .select(['id', 'sealedCredential'])
      .where('sealedCredential', 'is not', null)
      .execute();
    const servers = await db.selectFrom('mcpServers').select(['id', 'sealed']).execute();
    const grants = await db
      .selectFrom('mcpLinks')
      .select(['serverId', 'signer', 'sealedGrant'])
      .where('sealedGrant', 'is not', null)
      .execute();
    const agents = await db.selectFrom('outsideAgents').select(['id', 'sealedEnv']).execute();
    const credentials = [
      ...(await this.secrets()).map(({ value }) => value),
      ...agents
        .flatMap((agent) => Object.entries(openAgentEnv(sealer, agent) ?? {}))
        .flatMap(([name, value]) => (/key|token|secret|password/i.test(name) ? value : [])),
      ...servers.flatMap((server) => openServer(sealer, server)?.secrets ?? []),
      ...grants.map((link) => openGrant(sealer, link, link.sealedGrant)?.accessToken),
      ...providers.flatMap((provider) => [
        ...credentialsIn(openSecrets(sealer, provider) ?? {}),
        this.env[provider.config.apiKeyEnv ?? ''],
      ]),
      ...workspaces.map(({ id, sealedCredential }) => {
        try {
          const credential = openCredential(sealer, id, sealedCredential);
          return credential && ('token' in credential ? credential.token : credential.apiToken);
        } catch {
          // It was stored under another key, and is of no use to anyone here.
          return undefined;
        }
      }),
    ];
    this.lastMasker = new Masker(
      credentials.flatMap((one) => (typeof one === 'string' ? one.trim() : [])),
      (secret) => sealer.fingerprint(secret),
    );
    return this.lastMasker;
  }
}
