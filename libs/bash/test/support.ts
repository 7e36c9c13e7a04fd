import { inWorkspace, judge, pathsIn, readCommandLine } from '@muster/policy';
import { bashParser } from '../src/index.ts';

const parse = await bashParser();

/** Rules as `effect pattern`, or as objects. */
export const rulesOf = (...all) =>
  all.map((rule, id) => ({
    id: `${id}`,
    source: 'manual',
    ...(typeof rule === 'string' ? { effect: rule.split(' ')[0], command: rule.replace(/^\w+ /, '') } : rule),
  }));

export const policyOf = (mode, rules = [], more = {}) => ({ mode, rules, tools: null, ...more });

export function actionOf(command) {
  const line = readCommandLine(command, parse);
  return {
    tool: 'bash',
    tier: 'exec',
    line,
    targets: pathsIn(line).map((use) => ({ ...use, resolved: inWorkspace(use.path) })),
  };
}

export const effectOf = (command, ...policy) => judge(actionOf(command), policyOf(...policy)).effect;
