import type { FileSecretStore } from '@muster/blobs';
import { type Settings, USUAL_WORKSPACE, type WorkspaceModels } from '@muster/contracts';
import { ModelChoice } from '@muster/models';
import type { WorkspacePolicy } from '@muster/policy';
import type { Masker, Sealer } from '@muster/secrets';
import { LRUCache } from 'lru-cache';
import type { Db } from './database.ts';
import { findModelAt, type ModelAt } from './models/providers.ts';
import { Maskers, type MaskScope } from './secrets/maskers.ts';
import { digestOfCredentials, loadCredentials, type SealedColumn } from './secrets/sealed-columns.ts';
import { rulesIn } from './workspaces/rules.ts';

// Changes are announced, so these matter only if that message is lost.
const POLICY_FRESH_MS = 1000;
const MASKER_FRESH_MS = 5000;
const CREDENTIALS_KEPT_MS = 10 * 60_000;
const MAX_CACHED = 10_000;

const anyBudgets = async (db: Db): Promise<boolean> =>
  (await db.selectFrom('budgets').select('id').limit(1).execute()).length > 0;

/** Rules, settings, models and the secrets to mask, as one process knows them. */
export class Policies {
  // Without a resolution of 0, the cache would set a timer in each millisecond in which it is read.
  private readonly loads = new LRUCache<string | object, Promise<unknown>>({
    max: MAX_CACHED,
    ttl: POLICY_FRESH_MS,
    ttlResolution: 0,
  });
  private lastMaskers: Maskers | undefined;

  /** `sealedColumns` is the list `SEALED_COLUMNS`. `env` is where providers' keys and the bucket's may come from. */
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly sealedColumns: readonly SealedColumn[],
    private readonly fileSecrets: FileSecretStore,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  /**
   * What a feature's query returned, until a change is announced or `freshMs` have passed. The function itself is the key,
   * so it has to be a named one: `policies.cached(allRoles)`.
   */
  cached<Value>(query: (db: Db, sealer: Sealer) => Promise<Value>, freshMs = POLICY_FRESH_MS): Promise<Value> {
    return this.remember(query, freshMs, () => query(this.db, this.sealer));
  }

  of(workspaceId: string, afresh = false): Promise<WorkspacePolicy> {
    const key = `workspace ${workspaceId}`;
    if (afresh) this.loads.delete(key);
    return this.remember(key, POLICY_FRESH_MS, () => this.loadPolicy(workspaceId));
  }

  /** The model that `provider/id` names. That there is none is not kept, so a new one can be used at once. */
  async model(name: string): Promise<ModelAt | undefined> {
    const key = `model ${name}`;
    const load = this.remember(key, POLICY_FRESH_MS, () => findModelAt(this.db, name));
    const found = await load;
    if (!found) this.drop(key, load);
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
    return this.cached(anyBudgets);
  }

  async masker(scope: MaskScope | 'everyone'): Promise<Masker> {
    const masker = (await this.remember('maskers', MASKER_FRESH_MS, () => this.loadMaskers())).of(scope);
    return scope === 'everyone' ? masker : masker.with(await this.fileSecrets.of(scope.copyId));
  }

  /** For what cannot wait: with the stored credentials as they were loaded last. Undefined if `masker` has to load something first. */
  lastMasker(scope: MaskScope): Masker | undefined {
    const fileSecrets = this.fileSecrets.known(scope.copyId);
    return fileSecrets && this.lastMaskers?.of(scope).with(fileSecrets);
  }

  forget(): void {
    this.loads.clear();
  }

  /** Callers share a load that is under way. One that fails is not kept. */
  private remember<Value>(key: string | object, freshMs: number, load: () => Promise<Value>): Promise<Value> {
    const known = this.loads.get(key) as Promise<Value> | undefined;
    if (known) return known;
    const loading = load();
    this.loads.set(key, loading, { ttl: freshMs });
    loading.catch(() => this.drop(key, loading));
    return loading;
  }

  private drop(key: string | object, load: Promise<unknown>): void {
    if (this.loads.peek(key) === load) this.loads.delete(key);
  }

  private async loadPolicy(workspaceId: string): Promise<WorkspacePolicy> {
    const [{ settings }, rules] = await Promise.all([
      this.db.selectFrom('workspaces').select('settings').where('id', '=', workspaceId).executeTakeFirstOrThrow(),
      rulesIn(this.db, workspaceId),
    ]);
    return { settings: { ...USUAL_WORKSPACE, ...settings }, rules };
  }

  /** While the credentials are the same, so are the maskers, and what has been masked with them need not be again. */
  private async loadMaskers(): Promise<Maskers> {
    const { db, sealer, sealedColumns, env } = this;
    const key = `credentials ${await digestOfCredentials(db, sealedColumns)}`;
    const credentials = await this.remember(key, CREDENTIALS_KEPT_MS, () =>
      loadCredentials(db, sealer, sealedColumns, env),
    );
    if (!this.lastMaskers?.has(credentials)) this.lastMaskers = new Maskers(this.sealer.placeholderKey, credentials);
    return this.lastMaskers;
  }
}
