import { PROPOSE_SCHEDULE, Tier } from '@muster/contracts';
import { toolsOf } from '../../apps/console/src/schedules/tools.ts';
import { TOOL_SPECS } from '../../libs/tools/src/specs.ts';

test.each(Tier.options)('the editor offers each tool of the tier %s that a run can have', (tier) => {
  const specs = TOOL_SPECS.filter((spec) => spec.tier === tier && spec.name !== PROPOSE_SCHEDULE);
  expect(toolsOf(tier).sort()).toEqual(specs.map(({ name }) => name).sort());
});
