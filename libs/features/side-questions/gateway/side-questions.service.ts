import { type Envelopes, subjects } from '@muster/bus';
import { Refusal, refuseArchived } from '@muster/contracts';
import { allRoles, type Db, type Policies } from '@muster/db';
import { termsForTurn } from '@muster/features/models/queries';
import { type Call, countTurn, maskScopeOf } from '@muster/gateway-kit';
import { SIDE_QUESTION_LIMITS, type SideAnswer, type sideQuestionRoutes, sideQuestionRpc } from '../contract/index.ts';

const WAIT_MS = (SIDE_QUESTION_LIMITS.seconds + 10) * 1000;

export class SideQuestionsService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly envelopes: Envelopes,
  ) {}

  async ask({ view, user, team, body }: Call<typeof sideQuestionRoutes.askSideQuestion>): Promise<SideAnswer> {
    const { db, policies } = this;
    const { id: sessionId, workspaceId, agent } = view.session;
    refuseArchived(view.copy.settings);
    if (agent) throw new Refusal('conflict', "An outside agent's session has no model for a side question.");
    const known = { choice: policies.choice(view.workspaceModels, team), roles: await policies.cached(allRoles) };
    const { model } = await termsForTurn(db, view, known);
    await countTurn(db, user, team);
    const masker = await policies.masker(maskScopeOf(view, user));
    const request = { sessionId, workspaceId, userId: user.id, model, text: masker.mask(body.text) };
    const answer = await this.envelopes.request(subjects.anyWorker(sideQuestionRpc), sideQuestionRpc, request, WAIT_MS);
    return { ...answer, text: masker.mask(answer.text) };
  }
}
