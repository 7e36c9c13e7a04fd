import { DEFAULT_ROLE, describeCheck, SESSION_FOLDER } from '@muster/contracts';
import { sumUsd } from '@muster/metering';
import type { ExperimentPreview } from '../contract/experiments.ts';
import type { ExperimentRun, FlowOf } from '../contract/values.ts';
import { type Answer, type FlowEnd, type Goal, productOf, runAgent, type Steps, tagged, troubleOf } from './flow.ts';

type Experiment = FlowOf<'experiment'>;

/** More would only wait for each other's copies, and spoil each other's times. */
const AT_ONCE = 12;

const folderOf = ({ name }: Experiment): string => `${SESSION_FOLDER}/experiments/${name}`;

/** Repeats come last, so that a provider's slow minute does not fall on one variant. */
function stagesOf(experiment: Experiment) {
  const { variants, repeats, parallel } = experiment;
  const runs = Array.from({ length: repeats }, (_, round) =>
    variants.map(({ role, model }, at) => ({
      role,
      model,
      repeat: round + 1,
      variant: `${at + 1}. ${[role, model].filter(Boolean).join(' on ') || DEFAULT_ROLE}`,
      output: `${folderOf(experiment)}/${at + 1}-${round + 1}.md`,
    })),
  ).flat();
  return [...Map.groupBy(runs, (_, at) => Math.floor(at / (parallel ? AT_ONCE : 1))).values()];
}

export const previewOf = (experiment: Experiment): Omit<ExperimentPreview, 'maxRuns'> => ({
  name: experiment.name,
  runs: experiment.variants.length * experiment.repeats,
  stages: stagesOf(experiment).map((runs) => runs.map(({ variant, repeat, output }) => ({ variant, repeat, output }))),
  comparison: `${folderOf(experiment)}/comparison.md`,
});

function outputOf(answer: Answer): string {
  const checks = (answer.end?.checks ?? []).map(
    ({ check, passed }) => `- ${passed ? 'Passed' : 'Failed'}: ${describeCheck(check)}`,
  );
  return [troubleOf(answer), answer.end && productOf(answer.end), checks.join('\n')].filter(Boolean).join('\n\n');
}

function comparisonOf(runs: readonly ExperimentRun[], checks: number): string {
  const rows = Array.from(
    Map.groupBy(runs, ({ variant }) => variant),
    ([variant, own]) => {
      const costs = own.flatMap(({ costUsd }) => costUsd ?? []);
      const times = own.flatMap(({ durationMs }) => durationMs ?? []);
      const total = (numbers: readonly number[]): number => numbers.reduce((sum, number) => sum + number, 0);
      return [
        variant.replace(/[\\|*_`[<]/g, '\\$&'),
        `${own.filter(({ status }) => status === 'completed').length} of ${own.length}`,
        checks ? `${total(own.map(({ checksPassed }) => checksPassed))} of ${checks * own.length}` : 'none',
        costs.length < own.length ? 'unpriced' : `$${sumUsd(costs)}`,
        times.length ? `${(total(times) / times.length / 1000).toFixed(1)} s` : '',
      ];
    },
  );
  const header = ['Variant', 'Runs completed', 'Checks passed', 'Cost', 'Mean time'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Every run has the same words and a copy of the same files. One that fails stops no other. */
export function* runExperiment({ text, background }: Goal, experiment: Experiment): Steps<FlowEnd> {
  const { checks } = experiment;
  const prompt = [...tagged('earlier_conversation', background), text].join('\n\n');
  const runs: ExperimentRun[] = [];
  const files: NonNullable<FlowEnd['files']> = [];
  for (const stage of stagesOf(experiment)) {
    const answers = yield stage.map(({ variant, repeat, role, model }) =>
      runAgent({ title: `${variant}, run ${repeat}`, prompt, role, model, checks, own_copy: true }),
    );
    for (const [at, { variant, repeat, output }] of stage.entries()) {
      const end = answers[at]?.end;
      runs.push({
        variant,
        repeat,
        output,
        sessionId: end?.childId ?? null,
        status: end?.status ?? 'not_started',
        checksPassed: end?.checks.filter(({ passed }) => passed).length ?? 0,
        costUsd: end ? end.costUsd : '0',
        durationMs: end?.durationMs ?? null,
      });
      files.push({ path: output, text: answers[at] ? outputOf(answers[at]) : '' });
    }
  }
  const comparison = comparisonOf(runs, checks.length);
  const isVain = runs.every(({ status }) => status !== 'completed');
  return {
    ...(isVain && { error: 'flow_failed' }),
    text: `${isVain ? 'No run of the experiment completed.\n\n' : ''}${comparison}\n\nEach run's answer is in ${folderOf(experiment)}, and its files are in its own session.`,
    report: { runs },
    files: [...files, { path: previewOf(experiment).comparison, text: comparison }],
  };
}
