import type { Mode, Target, Tier, Verdict } from '@muster/contracts';

export interface Action {
  tier: Tier;
  /** The paths that it would write, as the runner found them. */
  targets: readonly Target[];
}

const BY_MODE: Record<Mode, Record<Tier, Verdict['effect']>> = {
  read_only: { read: 'allow', write: 'deny', exec: 'deny' },
  ask: { read: 'allow', write: 'ask', exec: 'ask' },
  write: { read: 'allow', write: 'allow', exec: 'ask' },
  auto: { read: 'allow', write: 'allow', exec: 'allow' },
};

const VERB: Record<Verdict['effect'], string> = { allow: 'allows', ask: 'needs approval for', deny: 'refuses' };
const NOUN: Record<Tier, string> = { read: 'reading', write: 'changes to files', exec: 'commands' };

const isInsideGit = (path: string): boolean => path.toLowerCase().split('/').includes('.git');

/** The one permission check, for every action. What is refused for its content is refused in every mode. */
export function judge(action: Action, mode: Mode): Verdict {
  for (const { path, resolved } of action.targets) {
    if (resolved === null) {
      return { effect: 'deny', rule: 'outside-workspace', reason: `${path} is outside the workspace.` };
    }
    if (isInsideGit(resolved)) {
      return { effect: 'deny', rule: 'inside-git', reason: `${path} is inside .git, which only git may change.` };
    }
  }
  const effect = BY_MODE[mode][action.tier];
  return { effect, rule: `mode:${mode}`, reason: `Mode ${mode} ${VERB[effect]} ${NOUN[action.tier]}.` };
}
