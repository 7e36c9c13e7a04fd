import { PassThrough } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { client } from '@agentclientprotocol/sdk/unstable';
import { messageOf, Refusal } from '@muster/contracts';
import { OUTSIDE_LIMITS, type SignInMethod, type SignInState } from '../../contract/values.ts';
import { AgentProcess, type Launch } from './agent-process.ts';

/** An agent may send the person to a page, as Codex does for a device code. */
const SHOWS_LINKS = { elicitation: { url: {} } };

export async function methodsOf(launch: Launch): Promise<SignInMethod[]> {
  const program = new AgentProcess(launch, client({ name: 'muster' }));
  try {
    const { authMethods = [] } = await program.initialize(SHOWS_LINKS);
    return authMethods.map(({ id, name, description }) => ({ id, name, description: description ?? '' }));
  } catch (error) {
    throw new Refusal('conflict', `The agent could not be started. ${program.explain(error)}`);
  } finally {
    await program.stop();
  }
}

/** The agent signs a person in by itself, and keeps the result in its home folder. Muster only passes text to and fro. */
export class SignIn {
  readonly ended: Promise<void>;
  private state: SignInState = { status: 'running', output: '' };
  private readonly input = new PassThrough();
  private readonly stopping = new AbortController();
  private changed = Promise.withResolvers<void>();

  constructor(launch: Launch, methodId: string, onSignedIn: () => Promise<void>) {
    const late = `It was not finished in ${OUTSIDE_LIMITS.signInSeconds / 60} minutes.`;
    const timer = setTimeout(() => this.stopping.abort(late), OUTSIDE_LIMITS.signInSeconds * 1000);
    const stoppable: Launch = (pipes, inTerminal) =>
      launch({ ...pipes, signal: AbortSignal.any([pipes.signal, this.stopping.signal]) }, inTerminal);
    this.ended = this.run(stoppable, methodId).then(async (failure) => {
      const problem = failure ?? (await onSignedIn().then(() => undefined, messageOf));
      clearTimeout(timer);
      this.change({ status: problem ? 'failed' : 'signed_in', problem });
    });
  }

  type(keys: string): void {
    if (this.input.writableLength < OUTSIDE_LIMITS.signInChars) this.input.write(keys);
  }

  /** Waits for news, unless there is some. */
  async news(offset: number): Promise<void> {
    if (this.state.status === 'running' && this.state.output.length <= offset) await this.changed.promise;
  }

  from(offset: number): SignInState {
    return { ...this.state, output: this.state.output.slice(offset) };
  }

  stop(): Promise<void> {
    this.stopping.abort('It was given up.');
    return this.ended;
  }

  /** Returns what went wrong. */
  private async run(launch: Launch, methodId: string): Promise<string | undefined> {
    let isShown = false;
    const app = client({ name: 'muster' }).onRequest('elicitation/create', ({ params }) => {
      if (!('url' in params)) return { action: 'decline' };
      this.show(`${params.message}\n${params.url}\n`);
      return { action: 'accept' };
    });
    const program = new AgentProcess(launch, app, (text) => isShown && this.show(text));
    try {
      const method = (await program.initialize(SHOWS_LINKS)).authMethods?.find(({ id }) => id === methodId);
      if (!method) return `The agent has no method ${methodId}.`;
      if (!('type' in method)) {
        isShown = true;
        return void (await program.agent.request('authenticate', { methodId }));
      }
      await program.stop();
      const utf8 = new StringDecoder();
      const { succeeded, how } = await launch(
        { input: this.input, signal: this.stopping.signal, onOutput: (bytes) => this.show(utf8.write(bytes)) },
        { args: method.args ?? [], env: method.env ?? {} },
      );
      return succeeded ? undefined : how;
    } catch (error) {
      return program.explain(error);
    } finally {
      await program.stop();
    }
  }

  private show(text: string): void {
    if (this.state.output.length > OUTSIDE_LIMITS.signInChars)
      this.stopping.abort(`It printed more than ${OUTSIDE_LIMITS.signInChars} characters.`);
    else this.change({ output: this.state.output + text });
  }

  private change(news: Partial<SignInState>): void {
    this.state = { ...this.state, ...news };
    this.changed.resolve();
    this.changed = Promise.withResolvers();
  }
}
