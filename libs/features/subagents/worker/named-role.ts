import type { AgentRole, RoleTerms } from '@muster/contracts';
import { allRoles, roleNamed } from '@muster/db';
import { narrowRole, roleTermsOf } from '@muster/policy';
import type { SessionFeature, StoreToolContext } from '@muster/worker-kit';

interface NamedRole {
  terms: RoleTerms | undefined;
  model: AgentRole['model'];
}

async function roleOfFeature(name: string, { loop, cancel }: StoreToolContext): Promise<RoleTerms | undefined> {
  const features: readonly SessionFeature[] = loop.features;
  for (const { findRole } of features) {
    const role = await findRole?.(loop, name, cancel);
    if (role) return role;
  }
  return undefined;
}

/** A project's file adds its words and its limits to the team's role of the same name. A flow has only the team's. */
export async function namedRole(name: string, isForFlow: boolean, context: StoreToolContext): Promise<NamedRole> {
  const roles = await context.services.policies.cached(allRoles);
  const own = isForFlow ? undefined : await roleOfFeature(name, context);
  if (!own) {
    const role = roleNamed(roles, name);
    return { terms: roleTermsOf(role), model: role.model };
  }
  const teams = roles.find((role) => role.name === name);
  const limits = teams && roleTermsOf(teams);
  const prompt = [limits?.prompt, own.prompt].filter(Boolean).join('\n\n');
  return { terms: narrowRole({ ...own, prompt }, limits), model: teams?.model ?? null };
}
