import { type GateRule, RuleMatch } from '@muster/contracts';
import type { Action, Policy } from './action.ts';
import { judge, judgePart, partsOf } from './gate.ts';
import { globFor } from './paths.ts';
import type { Part } from './rules.ts';
import { patternFor } from './shell/patterns.ts';

const MAX_RULES = 10;

function narrowestFor({ tool }: Action, { tier, command, target }: Part): RuleMatch {
  if (command) return { command: patternFor(command) };
  return typeof target?.resolved === 'string' ? { tier, path: globFor(target.resolved) } : { tool };
}

/**
 * The allow rules that "Always" saves: this command, this file or this tool, and no more. There are none if the call
 * would ask even then, as it does for a content check or a rule of the team's.
 */
export function alwaysFor(action: Action, policy: Policy): RuleMatch[] {
  const asking = partsOf(action).filter((part) => judgePart(action, policy, part).effect === 'ask');
  // A line with no command in it is no reason to allow all of bash.
  if (action.line && asking.some(({ command, target }) => !command && !target)) return [];
  const matches = [
    ...new Map(
      asking.map((part) => narrowestFor(action, part)).map((match) => [JSON.stringify(match), match]),
    ).values(),
  ];
  if (matches.length > MAX_RULES || !matches.every((match) => RuleMatch.safeParse(match).success)) return [];
  const added = matches.map(
    (match): GateRule => ({ ...match, id: '', effect: 'allow', source: 'manual', sessionId: null, userId: null }),
  );
  return judge(action, { ...policy, rules: [...policy.rules, ...added] }).effect === 'allow' ? matches : [];
}
