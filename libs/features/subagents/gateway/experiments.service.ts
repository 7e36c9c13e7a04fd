import type { Db, Policies } from '@muster/db';
import { allRoles } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import type { ExperimentPreview, experimentRoutes } from '../contract/experiments.ts';
import { previewOf } from '../rules/experiment.ts';
import { checkedExperiment } from './flows.ts';

export class ExperimentsService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
  ) {}

  async preview({ view, team, body }: Call<typeof experimentRoutes.previewExperiment>): Promise<ExperimentPreview> {
    const context = {
      db: this.db,
      view,
      choice: this.policies.choice(view.workspaceModels, team),
      roles: await this.policies.cached(allRoles),
    };
    return { ...previewOf(await checkedExperiment(context, body)), maxRuns: view.copy.settings.experimentRuns };
  }
}
