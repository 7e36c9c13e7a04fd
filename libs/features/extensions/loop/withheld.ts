import type { Withheld } from '@muster/contracts';
import { GROUP_MARK } from '@muster/contracts';
import { withheldFor } from '@muster/core';
import type { Policy } from '@muster/policy';
import { judge } from '@muster/policy';
import { SKILL_TOOL } from '../contract/skill-files.ts';

/** What a server is kept from when it is started to list its tools. Null if a rule refuses all of them. */
export function withheldFromServer(group: string, policy: Policy): Withheld | null {
  const name = group + GROUP_MARK;
  const tier = 'exec';
  const { effect } = judge(
    { tool: name, group, tier, targets: [] },
    { ...policy, mode: 'ask', tools: null, listed: undefined },
  );
  return effect === 'deny' ? null : withheldFor({ name, group }, { tier, targets: [] }, policy);
}

export const withheldFromSkills = (policy: Policy): Withheld =>
  withheldFor({ name: SKILL_TOOL }, { tier: 'read', targets: [] }, policy);
