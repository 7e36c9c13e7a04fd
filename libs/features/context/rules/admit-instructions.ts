import type { Instructions } from '@muster/contracts';
import { judge, type Policy } from '@muster/policy';

type Found = Pick<Instructions, 'path' | 'resolved' | 'importedBy' | 'problem'>;

/** An import or a link can lead to any file, so it passes the gate as a read. Nobody is asked: it is left out instead. */
function objectionTo({ path, resolved, importedBy }: Found, policy: Policy): string | undefined {
  const isFoundByName = !importedBy && !resolved;
  const target = {
    path,
    use: 'read',
    found: 'file',
    resolved: resolved ?? path,
    linkedFrom: resolved && path,
  } as const;
  const { effect, reason } = judge(
    { tool: 'read_file', tier: 'read', targets: [target] },
    {
      ...policy,
      rules: policy.rules.filter((rule) => !isFoundByName || (rule.path && rule.effect === 'deny')),
      // These choose a model's tools, and say nothing of which files may be read.
      tools: null,
      listed: undefined,
      role: undefined,
    },
  );
  return effect === 'allow' ? undefined : reason;
}

/** The same files, with the gate's objections as their problems, and without what a refused file imports. */
export function admitted<One extends Found>(found: readonly One[], policy: Policy): One[] {
  const refused = new Set<string | undefined>();
  return found.flatMap((one) => {
    const isUnderRefused = refused.has(one.importedBy);
    const problem = one.problem ?? objectionTo(one, policy);
    if (isUnderRefused || (problem && !one.problem)) refused.add(one.path);
    return isUnderRefused ? [] : { ...one, problem };
  });
}
