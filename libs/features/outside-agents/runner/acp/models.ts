import type { ClientContext, NewSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { AgentModel, AgentModels } from '../../contract/outside.ts';
import { OUTSIDE_LIMITS } from '../../contract/values.ts';

const NAMED_MODELS = 40;

/** Before ACP had config options, it had `models` and `session/set_model`. Gemini CLI still uses those. */
const WithModelList = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string(), description: z.string().nullish() })),
  }),
});

/** The models of one session with an agent. */
export class SessionModels {
  private models: AgentModel[] = [];
  private configId: string | undefined;
  current: string | undefined;

  /** `opened` is the answer to the request that opened the session. */
  constructor(opened: Pick<NewSessionResponse, 'configOptions'>) {
    const listed = WithModelList.safeParse(opened).data?.models;
    this.current = listed?.currentModelId;
    for (const { modelId, name, description } of listed?.availableModels ?? [])
      this.models.push({ id: modelId, name, description: description ?? '' });
    this.update(opened.configOptions ?? []);
  }

  get offered(): AgentModels {
    return { models: this.models.slice(0, OUTSIDE_LIMITS.models), default: this.current ?? null };
  }

  update(options: SessionConfigOption[]): void {
    const option = options.find(({ category }) => category === 'model') ?? options.find(({ id }) => id === 'model');
    if (option?.type !== 'select') return;
    this.configId = option.id;
    this.current = option.currentValue;
    this.models = option.options
      .flatMap((entry) => ('group' in entry ? entry.options : entry))
      .map(({ value, name, description }) => ({ id: value, name, description: description ?? '' }));
  }

  has(id: string): boolean {
    return this.models.some((model) => model.id === id);
  }

  /** Some agents accept any name and fail later, or take the nearest, so the name is checked here. */
  async choose(agent: ClientContext, sessionId: string, id: string): Promise<void> {
    if (id === this.current) return;
    if (!this.has(id)) throw new Error(this.refusalOf(id));
    await (this.configId
      ? agent.request('session/set_config_option', { sessionId, configId: this.configId, value: id })
      : agent.request('session/set_model', { sessionId, modelId: id }));
    this.current = id;
  }

  private refusalOf(id: string): string {
    if (!this.models.length) return `It offers no choice of model, so it cannot use ${id}.`;
    const named = this.models.slice(0, NAMED_MODELS).map((model) => model.id);
    const more = this.models.length - named.length;
    return `It has no model ${id}. Its models are: ${named.join(', ')}${more ? `, and ${more} more` : ''}.`;
  }
}
