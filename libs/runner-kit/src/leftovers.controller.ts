import { Envelopes } from '@muster/bus';
import { type RequestOf, runnerRpc } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { thisRunner } from './incarnation.ts';
import { Leftovers } from './leftovers.ts';
import { PolledJobs } from './long-poll.ts';

@Controller()
export class LeftoversController {
  private readonly dropping = new PolledJobs<Record<string, never>>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Leftovers) private readonly leftovers: Leftovers,
  ) {}

  @Serve(thisRunner, runnerRpc.listHeld)
  list({ after }: RequestOf<typeof runnerRpc.listHeld>): Promise<string[]> {
    return this.leftovers.list(after);
  }

  @Serve(thisRunner, runnerRpc.dropHeld)
  drop({ ids }: RequestOf<typeof runnerRpc.dropHeld>): Promise<Record<string, never> | null> {
    return this.dropping.ask(ids.join(), () => this.leftovers.drop(ids).then(() => ({})));
  }
}
