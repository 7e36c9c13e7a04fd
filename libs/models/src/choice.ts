import {
  type ModelRole,
  type Settings,
  splitModelName,
  type Tuning,
  type TuningFields,
  type WorkspaceModels,
} from '@muster/contracts';

/** Gives a model's own `provider/id` if it exists: without `-fast`, and under the id that is sent. */
export type Exists = (name: string) => Promise<string | undefined>;

export type Choice = { kind: 'usable'; name: string } | { kind: 'missing' } | { kind: 'not-allowed'; name: string };

/** Which models the names come to, in one workspace. */
export class ModelChoice {
  constructor(
    private readonly team: Settings,
    private readonly workspace: WorkspaceModels,
    private readonly exists: Exists,
  ) {}

  /** `name` is a model, an alias or a role. */
  async resolve(name: string): Promise<Choice> {
    if (name === 'default' || name === 'summary' || name === 'embedding') return this.role(name);
    return this.model(Object.hasOwn(this.team.aliases, name) ? this.team.aliases[name] : name);
  }

  /** A role whose model is gone or not allowed inherits: the workspace's from the team, the summary from the default. */
  async role(role: ModelRole): Promise<Choice> {
    const { team, workspace } = this;
    const defaults = [workspace.defaultModel, team.defaultModel];
    const line = {
      default: defaults,
      summary: [workspace.summaryModel, team.summaryModel, ...defaults],
      embedding: [team.embeddingModel],
    };
    let choice: Choice = { kind: 'missing' };
    for (const name of line[role]) if (name && choice.kind !== 'usable') choice = await this.model(name);
    return choice;
  }

  /** The summary model, if one was named. A session that has none is summarised by its own, and goes to no other provider. */
  async namedForSummaries(): Promise<string | undefined> {
    for (const name of [this.workspace.summaryModel, this.team.summaryModel]) {
      const choice = await this.model(name ?? undefined);
      if (choice.kind === 'usable') return choice.name;
    }
    return undefined;
  }

  async fallbacks(beside?: string): Promise<string[]> {
    const choices = await Promise.all(
      (this.workspace.fallbackModels ?? this.team.fallbackModels).map((name) => this.model(name)),
    );
    return [
      ...new Set(
        choices.flatMap((choice) => (choice.kind === 'usable' && choice.name !== beside ? [choice.name] : [])),
      ),
    ];
  }

  private async model(name: string | undefined): Promise<Choice> {
    const own = name?.includes('/') && (await this.exists(name));
    if (!name || !own) return { kind: 'missing' };
    const spellings = [name, own, `${splitModelName(name).providerId}/*`];
    const allowed = this.workspace.allowedModels?.some((pattern) => spellings.includes(pattern)) ?? true;
    return { kind: allowed ? 'usable' : 'not-allowed', name };
  }
}

/** A session's tuning over its workspace's. */
export function tuningOf(session: TuningFields, workspace: TuningFields): Tuning {
  const fast = session.fast === 'inherit' ? workspace.fast : session.fast;
  return {
    effort: session.effort ?? workspace.effort ?? undefined,
    fast: fast === 'inherit' ? undefined : fast,
    temperature: session.temperature ?? workspace.temperature ?? undefined,
    topP: session.topP ?? workspace.topP ?? undefined,
  };
}

/** The team's settings once some models are gone: their aliases and fallbacks go, and their roles are empty. */
export function settingsWithout(settings: Settings, isGone: (name: string) => boolean): Settings {
  const kept = (name: string | null): string | null => (name && !isGone(name) ? name : null);
  return {
    ...settings,
    defaultModel: kept(settings.defaultModel),
    summaryModel: kept(settings.summaryModel),
    embeddingModel: kept(settings.embeddingModel),
    fallbackModels: settings.fallbackModels.filter(kept),
    aliases: Object.fromEntries(Object.entries(settings.aliases).filter(([, name]) => kept(name))),
  };
}
