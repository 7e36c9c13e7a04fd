import { Refusal, type RoleTerms } from '@muster/contracts';
import { policyOf, type TurnContext } from '@muster/core';
import { replyOf, type SessionRunners } from '@muster/worker-kit';
import { projectRoles } from '../loop/project-roles.ts';
import { admitted } from '../rules/admit-instructions.ts';
import { readPromptFilesRpc } from '../rules/prompt-files.ts';
import { readRoleFile } from '../rules/role-file.ts';

/** The role in the project's files, if the model was told of one with this name. */
export async function projectRole(
  runners: SessionRunners,
  loop: TurnContext,
  name: string,
  cancel: AbortSignal,
): Promise<RoleTerms | undefined> {
  if (!projectRoles.of(loop.state).names.includes(name)) return undefined;
  const answer = await runners.ask(readPromptFilesRpc, (copy) => ({ copy, kind: 'role' as const, name }), cancel);
  const { files, chosen } = replyOf(answer);
  const [file] = admitted(files, await policyOf(loop));
  if (!chosen || !file || file.problem)
    throw new Refusal('invalid_request', `role: ${name} cannot be used. ${file?.problem ?? 'Its file has changed.'}`);
  const tools = loop.tools.map((spec) => spec.name);
  const role = readRoleFile(name, chosen.text, tools);
  return { ...role, prompt: (await runners.masker()).mask(role.prompt) };
}
