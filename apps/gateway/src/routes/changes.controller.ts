import { announceInputs, Bus } from '@muster/bus';
import {
  type Direction,
  EndStatus,
  type FileDiff,
  type Page,
  Refusal,
  type Restored,
  type Routes,
  routes,
  runnerRpc,
} from '@muster/contracts';
import { appendInput, Db, getTurn } from '@muster/store';
import { Controller, Inject, type StreamableFile } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { WorkingCopies } from './working-copies.ts';

const SLOW_MS = 3 * 60_000;

@Controller()
export class ChangesController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
  ) {}

  @Handle(routes.listChanges)
  async list({ view, params, query }: Call<Routes['listChanges']>): Promise<Page<FileDiff>> {
    if (!(await this.hasChanges(params.id))) return { items: [], nextCursor: null };
    return this.copies.ask(view, runnerRpc.listDiffs, (copy) => ({
      copy,
      sessionId: view.session.id,
      turnId: params.id,
      ...query,
    }));
  }

  @Handle(routes.undoTurn)
  undo(call: Call<Routes['undoTurn']>): Promise<Restored> {
    return this.restore(call, 'undo');
  }

  @Handle(routes.redoTurn)
  redo(call: Call<Routes['redoTurn']>): Promise<Restored> {
    return this.restore(call, 'redo');
  }

  @Handle(routes.getPatch)
  async patch({ view }: Call<Routes['getPatch']>): Promise<StreamableFile> {
    const sessionId = view.session.id;
    const content = await this.copies.ask(view, runnerRpc.patch, (copy) => ({ copy, sessionId }), SLOW_MS);
    return this.copies.download(content, `muster-${sessionId.slice(-8)}.patch`);
  }

  private async restore(
    { user, view, params, body }: Omit<Call<Routes['undoTurn']>, 'route'>,
    direction: Direction,
  ): Promise<Restored> {
    const [sessionId, turnId] = [view.session.id, params.id];
    if (!(await this.hasChanges(turnId))) {
      if (body.paths) throw new Refusal('invalid_request', 'paths: this turn changed no file.');
      return { restored: [], skipped: [] };
    }
    const outcome = await this.copies.ask(
      view,
      runnerRpc.undo,
      (copy) => ({ copy, sessionId, turnId, direction, ...body }),
      SLOW_MS,
    );
    if (outcome.restored.length) {
      const event = { type: 'changes.restored', turnId, userId: user.id, direction, paths: outcome.restored } as const;
      announceInputs(this.bus, sessionId, [await appendInput(this.db, sessionId, event)]);
    }
    return outcome;
  }

  private async hasChanges(turnId: string): Promise<boolean> {
    const { status, changes } = await getTurn(this.db, turnId);
    if (!EndStatus.safeParse(status).success)
      throw new Refusal('session_busy', `The turn is ${status}. Its changes are known once it has ended.`);
    return changes !== null;
  }
}
