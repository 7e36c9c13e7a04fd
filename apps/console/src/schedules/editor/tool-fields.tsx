import { type Rule, type Schedule, Tier } from '@muster/api';
import { visible } from '@muster/client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { Checkbox, type FormValues, Lines } from '../../ui/form.tsx';
import { effectName, matchName } from '../../words/names.ts';
import { t, tn } from '../../words/t.ts';
import { ToolList } from '../tool-list.tsx';
import type { BuiltInTools } from '../tools.ts';
import { type Allowances, allowancesIn, isLine } from './allowances.ts';
import { Fold } from './fold.tsx';

export const enteredTools = (entered: FormValues): string[] => [...entered.all('tool'), ...entered.lines('otherTools')];

export const enteredAllowances = (entered: FormValues): Allowances => ({
  paths: entered.lines('paths'),
  commands: entered.lines('commands'),
});

/** One that is not wanted is only put away, so that what was typed comes back with it. */
function AllowanceLines({
  rules,
  writes,
  runs,
}: {
  rules: readonly Rule[];
  writes: boolean;
  runs: boolean;
}): ReactNode {
  const { paths, commands } = allowancesIn(rules);
  return (
    <div className="pair allowances" hidden={!writes && !runs}>
      <fieldset hidden={!writes} disabled={!writes}>
        <Lines
          label={t('Paths that it may write')}
          hint={t('A file, a folder or a glob on each line')}
          name="paths"
          placeholder="reports/"
          defaultValue={paths.join('\n')}
        />
      </fieldset>
      <fieldset hidden={!runs} disabled={!runs}>
        <Lines
          label={t('Commands that it may run')}
          hint={t('One on each line. A * stands for anything.')}
          name="commands"
          placeholder="npm test *"
          defaultValue={commands.join('\n')}
        />
      </fieldset>
    </div>
  );
}

interface ToolSectionProps {
  builtIn: BuiltInTools;
  rules: readonly Rule[];
  /** A check's command needs a rule too, whatever the tools are. */
  checksRun: boolean;
}

/** Of a schedule that exists, whose tools are settled. */
export function FixedTools({
  schedule: { id, tools },
  builtIn,
  rules,
  checksRun,
}: ToolSectionProps & { schedule: Schedule }): ReactNode {
  const { paths, commands } = allowancesIn(rules);
  const others = rules.filter((rule) => !isLine(rule)).length;
  return (
    <>
      <div className="field">
        <ToolList tools={tools} />
        <small>
          {t('A schedule keeps its tools and its workspace.')}{' '}
          <Link href={`/schedules/new?from=${id}`}>{t('Duplicate it to choose others.')}</Link>
        </small>
      </div>
      <AllowanceLines
        rules={rules}
        writes={builtIn.needsRules(tools) || paths.length > 0}
        runs={builtIn.hasTier(tools, 'exec') || checksRun || commands.length > 0}
      />
      {others > 0 && (
        <small>
          {tn(others, 'Its page has {n} more rule, which stays.', 'Its page has {n} more rules, which stay.')}
        </small>
      )}
    </>
  );
}

interface ToolFieldsProps extends ToolSectionProps {
  /** Of the schedule that is being duplicated, or of a preset. */
  original: readonly string[] | undefined;
  /** The workspace's. Null is all. */
  enabled: readonly string[] | null;
}

export function ToolFields({ builtIn, original, rules, checksRun, enabled }: ToolFieldsProps): ReactNode {
  const [wanted, setWanted] = useState(original ?? builtIn.presetOf('read'));
  const builtInNames = builtIn.names;
  const isEnabled = (tool: string): boolean => enabled?.includes(tool) ?? true;
  const tools = wanted.filter((tool) => builtInNames.includes(tool) && isEnabled(tool));
  const without = (unwanted: string[]): string[] => wanted.filter((tool) => !unwanted.includes(tool));
  const names = { read: t('Read files'), write: t('Write files'), exec: t('Run commands') };
  const runs = builtIn.hasTier(tools, 'exec');
  return (
    <>
      <div className="cluster spaced">
        {Tier.options.map((tier) => (
          <Checkbox
            key={tier}
            label={names[tier]}
            checked={builtIn.hasTier(tools, tier)}
            disabled={!builtIn.hasTier(tools, tier) && !builtIn.presetOf(tier).some(isEnabled)}
            onChange={({ target }) =>
              setWanted(target.checked ? [...wanted, ...builtIn.presetOf(tier)] : without(builtIn.ofTier(tier)))
            }
          />
        ))}
      </div>
      {/* A command can write too, with a redirection. */}
      <AllowanceLines rules={rules} writes={builtIn.hasTier(tools, 'write') || runs} runs={runs || checksRun} />
      {rules
        .filter((rule) => !isLine(rule))
        .map((rule) => (
          <Checkbox
            key={rule.id}
            label={`${effectName(rule.effect)}: ${visible(matchName(rule))}`}
            name="copied"
            value={rule.id}
            defaultChecked
          />
        ))}
      <Fold title={t('Tools one by one')} state={tools.join(', ') || t('None')}>
        <div className="tool-grid">
          {builtInNames.map((tool) => (
            <Checkbox
              key={tool}
              label={tool}
              name="tool"
              value={tool}
              checked={tools.includes(tool)}
              disabled={!isEnabled(tool)}
              onChange={({ target }) => setWanted(target.checked ? [...wanted, tool] : without([tool]))}
            />
          ))}
        </div>
        <Lines
          label={t('Other tools')}
          hint={t('One on each line')}
          name="otherTools"
          fills="tools"
          placeholder="server__tool"
          defaultValue={original?.filter((tool) => !builtInNames.includes(tool)).join('\n')}
        />
      </Fold>
    </>
  );
}
