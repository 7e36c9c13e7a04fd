import { allowedHostsOf, Refusal } from '@muster/contracts';
import type { JoinedWithProxy, Networks, RunnerCall } from '@muster/runner-kit';
import { WORKSPACE } from '@muster/sandbox';
import { type ToolContext, Visits } from '@muster/tools';
import type { Chromium } from './chromium.ts';
import { DriverProcess } from './driver-process.ts';
import type { Launch } from './launcher.ts';
import type { Call, Report } from './protocol.ts';
import { workspaceFiles } from './workspace-files.ts';

const CALL_SECONDS = 120;
const NO_SANDBOX =
  'The browser needs the sandbox, without which it could reach every server of the host. An admin can check it with muster doctor.';

export interface BrowserServices {
  chromium: Pick<Chromium, 'get'>;
  networks: Pick<Networks, 'joinWithOwnProxy'>;
  launch: Launch;
}

export type Outcome = Report & { visits: ReturnType<Visits['take']> };

/** One session's browser. It starts with its first call, and takes one call at a time. */
export class Browser {
  /** False before the start, and for good after the end. */
  isOpen = false;
  private readonly visits = new Visits();
  private running: { driver: DriverProcess; network: JoinedWithProxy } | undefined;

  constructor(private readonly services: BrowserServices) {}

  async run(call: Call, request: RunnerCall, context: ToolContext): Promise<Outcome> {
    const isNew = !this.running;
    this.running ??= await this.start(request, context);
    const { driver, network } = this.running;
    network.proxy.allowedHosts = allowedHostsOf(request.copy.settings);
    network.proxy.closedHosts = request.withheld.closedHosts ?? [];

    const late = `The call took over ${CALL_SECONDS} s, so the browser was closed. The page may hang.`;
    const timer = setTimeout(() => this.close(late), CALL_SECONDS * 1000);
    const stop = (): void =>
      void this.close('The call was stopped, and the browser closed. Its actions may have had their effect.');
    context.signal.addEventListener('abort', stop);
    try {
      if (context.signal.aborted) stop();
      if (isNew) await driver.exchange();
      const files = workspaceFiles(request, context);
      let message = await driver.exchange(call);
      while (message.kind === 'read') message = await driver.exchange(await files.read(message.path));
      if (message.kind !== 'report') throw new Refusal('unavailable', await driver.stop('The browser failed.'));
      if (message.isBroken) await this.close('The page was broken.');
      return { ...message, events: [...files.refusals, ...message.events], visits: this.visits.take() };
    } catch (error) {
      // The driver may be waiting for an answer that will not come.
      await this.close('The call failed.');
      throw error;
    } finally {
      clearTimeout(timer);
      context.signal.removeEventListener('abort', stop);
    }
  }

  async close(reason: string): Promise<void> {
    this.isOpen = false;
    await this.running?.driver.stop(reason);
  }

  private async start(
    { sessionId, networkOf = sessionId }: RunnerCall,
    context: ToolContext,
  ): Promise<NonNullable<Browser['running']>> {
    const { chromium, networks, launch } = this.services;
    if (context.shell.root !== WORKSPACE) throw new Refusal('unavailable', NO_SANDBOX);
    const program = await chromium.get(context);
    const network = await networks.joinWithOwnProxy(networkOf, (visit) => void this.visits.add(visit));
    if (!network) throw new Refusal('unavailable', NO_SANDBOX);
    const driver = new DriverProcess((watch) => launch(program, network, { ...watch, account: networkOf }));
    this.isOpen = true;
    void driver.ended.then(() => {
      this.isOpen = false;
      network[Symbol.dispose]();
    });
    return { driver, network };
  }
}
