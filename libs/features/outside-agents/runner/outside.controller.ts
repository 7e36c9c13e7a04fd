import { Envelopes } from '@muster/bus';
import type { ReplyOf, RequestOf } from '@muster/contracts';
import { Calls, Copies, Guests, PolledJobs, thisRunner } from '@muster/runner-kit';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import type { AgentModels } from '../contract/outside.ts';
import type { AgentAccess, SignInState } from '../contract/values.ts';
import { outsideAgentsRpc } from '../rules/runner-rpc.ts';
import { modelsOf } from './acp/open-session.ts';
import { methodsOf } from './acp/sign-in.ts';
import { OutsideAgents } from './agents.ts';
import { keyOf } from './home.ts';
import { ALONE, launchOf } from './launch.ts';
import { SharedSignIns } from './shared-sign-ins.ts';
import { SignIns } from './sign-ins.ts';

type Request<Name extends keyof typeof outsideAgentsRpc> = RequestOf<(typeof outsideAgentsRpc)[Name]>;
type Reply<Name extends keyof typeof outsideAgentsRpc> = Promise<ReplyOf<(typeof outsideAgentsRpc)[Name]>>;

@Controller()
export class OutsideController {
  private readonly listing = new PolledJobs<NonNullable<Awaited<Reply<'signInMethods'>>>>();
  private readonly listingModels = new PolledJobs<AgentModels>();
  private readonly forgetting = new PolledJobs<Record<string, never>>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Calls) private readonly calls: Calls,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(Guests) readonly guests: Guests,
    @Inject(SharedSignIns) readonly shared: SharedSignIns,
    @Inject(OutsideAgents) private readonly agents: OutsideAgents,
    @Inject(SignIns) private readonly signIns: SignIns,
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
      modelsOf(launchOf(this, access, ALONE), access, await this.guests.workspaceOf(undefined)),
    );
  }

  @Serve(thisRunner, outsideAgentsRpc.signInMethods)
  signInMethods(access: AgentAccess): Reply<'signInMethods'> {
    return this.listing.ask(keyOf(access), async () => ({
      methods: await methodsOf(launchOf(this, access, ALONE)),
    }));
  }

  @Serve(thisRunner, outsideAgentsRpc.signIn)
  signIn(request: Request<'signIn'>): Promise<SignInState> {
    return this.signIns.advance(request);
  }

  @Serve(thisRunner, outsideAgentsRpc.forgetAgent)
  forgetAgent(whose: Request<'forgetAgent'>): Reply<'forgetAgent'> {
    return this.forgetting.ask(keyOf(whose), async () => {
      await this.signIns.stopAll(keyOf(whose));
      await this.agents.stopAll((access) => keyOf(access).startsWith(keyOf(whose)));
      await this.shared.forget(whose);
      return {};
    });
  }
}
