import { type Page, type Turn, turnRoutes } from '@muster/contracts';
import { Db } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { getTurn, listTurns } from '../queries/turns.ts';
import { TurnsService } from './turns.service.ts';

@Controller()
export class TurnsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(TurnsService) private readonly turns: TurnsService,
  ) {}

  @Handle(turnRoutes.createTurn)
  create(call: Call<typeof turnRoutes.createTurn>): Promise<Turn> {
    return this.turns.send(call, call.body);
  }

  @Handle(turnRoutes.openPullRequest)
  openPullRequest(call: Call<typeof turnRoutes.openPullRequest>): Promise<Turn> {
    return this.turns.openPullRequest(call);
  }

  @Handle(turnRoutes.listTurns)
  list({ view, query }: Call<typeof turnRoutes.listTurns>): Promise<Page<Turn>> {
    return listTurns(this.db, view.session.id, query);
  }

  @Handle(turnRoutes.getTurn)
  get({ params }: Call<typeof turnRoutes.getTurn>): Promise<Turn> {
    return getTurn(this.db, params.id);
  }

  @Handle(turnRoutes.continueTurn)
  continue(call: Call<typeof turnRoutes.continueTurn>): Promise<Turn> {
    return this.turns.continue(call);
  }

  @Handle(turnRoutes.retryTurn)
  retry(call: Call<typeof turnRoutes.retryTurn>): Promise<Turn> {
    return this.turns.retry(call);
  }

  @Handle(turnRoutes.cancelTurn)
  cancel({ user, view, params }: Call<typeof turnRoutes.cancelTurn>): Promise<Turn> {
    return this.turns.cancel(view.session.id, params.id, user.id);
  }
}
