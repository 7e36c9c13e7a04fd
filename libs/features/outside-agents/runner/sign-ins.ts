import { Refusal, type RequestOf } from '@muster/contracts';
import { longPoll } from '@muster/runner-kit';
import type { AgentAccess, SignInState } from '../contract/values.ts';
import type { outsideAgentsRpc } from '../rules/runner-rpc.ts';
import { SignIn } from './acp/sign-in.ts';
import { keyOf } from './home.ts';
import { ALONE, type Launcher, launchOf } from './launch.ts';

const KEEP_MS = 60_000;

/** The sign-ins under way: one at most for each person and agent. */
export class SignIns {
  private readonly signIns = new Map<string, SignIn>();

  constructor(private readonly launcher: Launcher) {}

  async advance({ access, method, input, offset }: RequestOf<typeof outsideAgentsRpc.signIn>): Promise<SignInState> {
    const signIn = method ? this.begin(access, method) : this.signIns.get(keyOf(access));
    if (!signIn) throw new Refusal('not_found', 'That sign-in is over. Begin it again.');
    if (input) signIn.type(input);
    else await longPoll(signIn.news(offset));
    return signIn.from(offset);
  }

  async stopAll(keyPrefix: string): Promise<void> {
    for (const [key, signIn] of this.signIns) if (key.startsWith(keyPrefix)) await signIn.stop();
  }

  private begin(access: AgentAccess, method: string): SignIn {
    const key = keyOf(access);
    const since = Date.now();
    const signIn = new SignIn(launchOf(this.launcher, access, ALONE), method, () =>
      this.launcher.shared.share(access, since),
    );
    void this.signIns.get(key)?.stop();
    this.signIns.set(key, signIn);
    const forget = (): boolean => this.signIns.get(key) === signIn && this.signIns.delete(key);
    void signIn.ended.then(() => setTimeout(forget, KEEP_MS).unref());
    return signIn;
  }
}
