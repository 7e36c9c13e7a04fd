import { setImmediate as settled } from 'node:timers/promises';
import type { PromptRequest, SessionUpdate, StopReason, Usage } from '@agentclientprotocol/sdk/unstable';
import { Usd } from '@muster/contracts';
import { presetNamed } from '../../contract/presets.ts';
import { OUTSIDE_LIMITS, type PromptEnd, type PromptStart } from '../../contract/values.ts';
import { AgentProcess, type Launch } from './agent-process.ts';
import { hostFor, type OwnWork } from './host.ts';
import { type AgentSession, explainFailure, openSession } from './open-session.ts';
import type { Prompt } from './prompt.ts';
import { usageOf } from './usage.ts';

const FINISHES: Record<StopReason, PromptEnd['finish']> = {
  end_turn: 'stop',
  max_tokens: 'length',
  refusal: 'content_filter',
  max_turn_requests: 'other',
  cancelled: 'other',
};

/** One session with an agent, for as long as its process lives. */
export class Conversation {
  private readonly program: AgentProcess;
  private session: AgentSession | undefined;
  private defaultModel: string | undefined;
  /** A new session has not been told of the conversation so far. */
  private needsBackground = false;
  private prompt: Prompt | undefined;
  private totalUsd: string | undefined;

  /** `folder` is the workspace, as the agent sees it. */
  constructor(
    launch: Launch,
    private readonly folder: string,
    stopCommand: (callId: string) => void,
    private readonly own?: OwnWork,
  ) {
    const toolPath = (path: string): string =>
      path === folder ? '.' : path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) || '.' : path;
    const hosting = { prompt: () => this.prompt, hear: (update: SessionUpdate) => this.hear(update) };
    this.program = new AgentProcess(launch, hostFor({ ...hosting, toolPath, stopCommand, own }));
  }

  get isAlive(): boolean {
    return this.program.whyEnded === undefined;
  }

  stop(): Promise<void> {
    return this.program.stop();
  }

  /** Sends the prompt once, and never rejects. */
  async answer(prompt: Prompt, start: PromptStart): Promise<PromptEnd> {
    const { signal } = prompt.cancelling;
    using stack = new DisposableStack();
    const cancel = (): void => {
      // It fails only if the agent has exited, which ends the prompt too.
      if (this.session) this.program.agent.notify('session/cancel', { sessionId: this.session.id }).catch(() => {});
      stack.use(setTimeout(() => void this.stop(), OUTSIDE_LIMITS.cancelSeconds * 1000));
    };
    signal.addEventListener('abort', cancel);
    stack.defer(() => signal.removeEventListener('abort', cancel));

    this.totalUsd = undefined;
    const end = await this.send(prompt, start).catch(
      (error): PromptEnd => ({ finish: 'error', problem: explainFailure(this.program, start.access, error) }),
    );
    // The updates that came before the answer are heard first.
    await settled();
    this.prompt = undefined;
    // One that has no session is started anew, so that it finds a sign-in which was made meanwhile.
    if (!this.session) await this.stop();
    // A session that has heard no prompt is not worth taking up again.
    const session = this.needsBackground ? undefined : this.session?.id;
    const known = { usage: end.usage, session, defaultModel: session && this.defaultModel, totalUsd: this.totalUsd };
    if (prompt.excess) return { ...known, finish: 'error', problem: prompt.excess };
    return signal.aborted ? { ...known, finish: 'cancelled' } : { ...end, ...known };
  }

  private async send(prompt: Prompt, start: PromptStart): Promise<PromptEnd> {
    const { text, background } = start;
    this.session ??= await this.open(start);
    const { id: sessionId, models } = this.session;
    const model = start.model ?? (this.defaultModel && models.has(this.defaultModel) ? this.defaultModel : undefined);
    if (model) await this.program.promptly(models.choose(this.program.agent, sessionId, model));
    prompt.cancelling.signal.throwIfAborted();
    const earlier =
      this.needsBackground && background ? [`<earlier_conversation>\n${background}\n</earlier_conversation>`] : [];
    this.needsBackground = false;
    this.prompt = prompt;
    const { stopReason, reports } = await this.converse(prompt, sessionId, [...earlier, text]);
    return {
      finish: FINISHES[stopReason] ?? 'other',
      usage: usageOf(reports, presetNamed(start.access.preset)?.countsTwice),
    };
  }

  /** Codex takes a refusal to mean "stop, and wait for my words". It is given the reason, as Muster's own model would be. */
  private async converse(
    prompt: Prompt,
    sessionId: string,
    message: string[],
  ): Promise<{ stopReason: StopReason; reports: Usage[] }> {
    const reports: Usage[] = [];
    for (let parts = message, refusals = 0; ; refusals++) {
      const request: PromptRequest = { sessionId, prompt: parts.map((text) => ({ type: 'text', text })) };
      const { stopReason, usage } = await this.program.agent.request('session/prompt', request);
      if (usage) reports.push(usage);
      const refusal = stopReason === 'cancelled' && !prompt.cancelling.signal.aborted && prompt.refusal;
      if (!refusal || refusals === OUTSIDE_LIMITS.refusals) return { stopReason, reports };
      prompt.refusal = undefined;
      parts = [`[Muster] ${refusal}\nGo on without that call.`];
    }
  }

  private async open({ access, session: earlier, defaultModel }: PromptStart): Promise<AgentSession> {
    const session = await openSession(this.program, access, this.folder, earlier);
    this.needsBackground = session.id !== earlier;
    // A session that is taken up again may still have the model that a person chose for it.
    this.defaultModel = (session.id === earlier && defaultModel) || session.models.current;
    // A load replays the conversation, which the log has already.
    await settled();
    return session;
  }

  private hear(update: SessionUpdate): void {
    const isCall = update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update';
    if (isCall && (update.status === 'completed' || update.status === 'failed'))
      void this.own?.ended(update.toolCallId);
    if (update.sessionUpdate === 'config_option_update') this.session?.models.update(update.configOptions);
    if (update.sessionUpdate !== 'usage_update') return this.prompt?.hear(update);
    if (this.prompt && update.cost?.currency.toUpperCase() === 'USD')
      this.totalUsd = Usd.safeParse(update.cost.amount.toFixed(9).replace(/\.?0+$/, '')).data;
  }
}
