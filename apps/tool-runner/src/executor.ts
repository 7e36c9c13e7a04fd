import type { LiveText } from '@muster/bus';
import { messageOf, Refusal, type RunRequest, type ToolResult } from '@muster/contracts';
import type { Logger } from '@muster/service-kit';
import { HANDLERS } from '@muster/tools';
import type { Confinement } from './confinement.ts';
import type { Copies } from './copies.ts';

/** Performs one tool call. Whatever goes wrong becomes its result. */
export class Executor {
  constructor(
    private readonly copies: Copies,
    private readonly confinement: Confinement,
    private readonly live: LiveText,
    private readonly logger: Logger,
  ) {}

  async execute(request: RunRequest, cancel: AbortSignal): Promise<ToolResult> {
    const { sessionId, turnId, callId, name } = request;
    const startedAt = performance.now();
    const result = await this.handle(request, cancel).catch((err): ToolResult => {
      if (!(err instanceof Refusal)) this.logger.error({ sessionId, turnId, callId, err }, 'a tool failed');
      return { status: 'error', text: messageOf(err) };
    });
    this.live.end(sessionId, callId);
    const durationMs = Math.round(performance.now() - startedAt);
    this.logger.info({ sessionId, turnId, callId, tool: name, status: result.status, durationMs }, 'tool ran');
    return result;
  }

  private async handle(request: RunRequest, signal: AbortSignal): Promise<ToolResult> {
    const { sessionId, turnId, callId, copy, targets } = request;
    const handler = HANDLERS.find(({ spec }) => spec.name === request.name);
    if (!handler) return { status: 'error', text: `This runner has no tool named ${request.name}.` };

    const cancelled = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
    const opened = await Promise.race([this.copies.open(copy), cancelled]).catch((error) => {
      this.copies.forget(copy);
      throw error;
    });
    if (!opened) return { status: 'cancelled', text: 'Not run: the turn was cancelled.' };
    const { files, place } = opened;
    if (handler.spec.tier !== 'read') await this.copies.checkBeforeChange(copy, files, targets);
    return handler.handle(request.arguments, {
      files,
      targets,
      run: (command, watch) => this.confinement.run(command, place, { ...watch, signal }),
      show: (text) => this.live.add(sessionId, { type: 'tool.output', turnId, callId, text }),
    });
  }
}
