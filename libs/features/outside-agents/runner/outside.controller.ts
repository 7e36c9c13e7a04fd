import { Envelopes } from '@muster/bus';
import { Refusal, type ReplyOf, type RequestOf } from '@muster/contracts';
import { Calls, Copies, Guests, longPoll, PolledJobs, type Surroundings, thisRunner } from '@muster/runner-kit';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import type { AgentModels } from '../contract/outside.ts';
import type { AgentAccess, SignInState } from '../contract/values.ts';
import { outsideAgentsRpc } from '../rules/runner-rpc.ts';
import { modelsOf } from './acp/open-session.ts';
import { methodsOf, SignIn } from './acp/sign-in.ts';
import { OutsideAgents } from './agents.ts';
import { homeOf, launchOf } from './launch.ts';

type Request<Name extends keyof typeof outsideAgentsRpc> = RequestOf<(typeof outsideAgentsRpc)[Name]>;
type Reply<Name extends keyof typeof outsideAgentsRpc> = Promise<ReplyOf<(typeof outsideAgentsRpc)[Name]>>;

const KEEP_MS = 60_000;
const ALONE: Surroundings = {
  copy: undefined,
  withheld: { blocked: [], frozen: [], unseen: [], secrets: true },
  readOnly: true,
};

const keyOf = (access: Parameters<typeof homeOf>[0]): string => homeOf(access).join('/');

@Controller()
export class OutsideController {
  private readonly listing = new PolledJobs<NonNullable<Awaited<Reply<'signInMethods'>>>>();
  private readonly listingModels = new PolledJobs<AgentModels>();
  private readonly forgetting = new PolledJobs<Record<string, never>>();
  private readonly signIns = new Map<string, SignIn>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Calls) private readonly calls: Calls,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(Guests) private readonly guests: Guests,
    @Inject(OutsideAgents) private readonly agents: OutsideAgents,
  ) {}

  @Serve(thisRunner, outsideAgentsRpc.readSegment)
  async readSegment(request: Request<'readSegment'>): Reply<'readSegment'> {
    if (!this.calls.isCurrent(request)) return { isFenced: true };
    const segment = await this.agents.read(request);
    // The agent runs commands of its own, and what it reports may hold a value from any secret file.
    if (segment) {
      const { secretFiles } = await this.copies.open(request.copy);
      await (segment.call || segment.end ? secretFiles.scanEverywhere() : secretFiles.beforeCall(request.turnId));
    }
    return segment;
  }

  @Serve(thisRunner, outsideAgentsRpc.agentModels)
  agentModels(access: AgentAccess): Reply<'agentModels'> {
    return this.listingModels.ask(keyOf(access), async () =>
      modelsOf(launchOf(this.guests, access, ALONE), access, await this.guests.workspaceOf(undefined)),
    );
  }

  @Serve(thisRunner, outsideAgentsRpc.signInMethods)
  signInMethods(access: AgentAccess): Reply<'signInMethods'> {
    return this.listing.ask(keyOf(access), async () => ({
      methods: await methodsOf(launchOf(this.guests, access, ALONE)),
    }));
  }

  @Serve(thisRunner, outsideAgentsRpc.signIn)
  async signIn({ access, method, input, offset }: Request<'signIn'>): Promise<SignInState> {
    const signIn = method ? this.begin(access, method) : this.signIns.get(keyOf(access));
    if (!signIn) throw new Refusal('not_found', 'That sign-in is over. Begin it again.');
    if (input) signIn.type(input);
    else await longPoll(signIn.news(offset));
    return signIn.from(offset);
  }

  @Serve(thisRunner, outsideAgentsRpc.forgetAgent)
  forgetAgent(whose: Request<'forgetAgent'>): Reply<'forgetAgent'> {
    return this.forgetting.ask(keyOf(whose), async () => {
      for (const [key, signIn] of this.signIns) if (key.startsWith(keyOf(whose))) await signIn.stop();
      await this.agents.stopAll((access) => keyOf(access).startsWith(keyOf(whose)));
      await this.guests.removeHomes(homeOf(whose));
      return {};
    });
  }

  private begin(access: AgentAccess, method: string): SignIn {
    const key = keyOf(access);
    const signIn = new SignIn(launchOf(this.guests, access, ALONE), method);
    void this.signIns.get(key)?.stop();
    this.signIns.set(key, signIn);
    const forget = (): boolean => this.signIns.get(key) === signIn && this.signIns.delete(key);
    void signIn.ended.then(() => setTimeout(forget, KEEP_MS).unref());
    return signIn;
  }
}
