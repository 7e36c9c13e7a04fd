import { createRequire } from 'node:module';
import { codeOf } from '@muster/api';
import { ApiError, ConnectionError } from '@muster/client';
import { Command } from 'commander';
import { z } from 'zod';
import { addAccount } from './commands/account.ts';
import { addAcp } from './commands/acp.ts';
import { addAgent } from './commands/agent.ts';
import { addApproval } from './commands/approval.ts';
import { addBackup } from './commands/backup.ts';
import { addBilling } from './commands/billing.ts';
import { addBudget } from './commands/budget.ts';
import { addCatalog } from './commands/catalog.ts';
import { addChanges } from './commands/changes.ts';
import { addChat, withDefaultCommand } from './commands/chat.ts';
import { addCleanUp } from './commands/clean-up.ts';
import { addContinue } from './commands/continue.ts';
import { addDoctor } from './commands/doctor.ts';
import { addExec } from './commands/exec.ts';
import { addExperiment } from './commands/experiment.ts';
import { addKnowledge } from './commands/knowledge.ts';
import { addKubernetesCommands } from './commands/kubernetes.ts';
import { addLogin } from './commands/login.ts';
import { addMcp } from './commands/mcp.ts';
import { addMemory } from './commands/memory.ts';
import { addModel } from './commands/model.ts';
import { addPreview } from './commands/preview.ts';
import { addProvider } from './commands/provider.ts';
import { addPull } from './commands/pull.ts';
import { addRole } from './commands/role.ts';
import { addRule } from './commands/rule.ts';
import { addSchedule } from './commands/schedule.ts';
import { addSecret } from './commands/secret.ts';
import { addServerCommands } from './commands/server.ts';
import { addSession } from './commands/session.ts';
import { addShell } from './commands/shell.ts';
import { addSkill } from './commands/skill.ts';
import { addSlashCommands } from './commands/slash-commands.ts';
import { addSso } from './commands/sso.ts';
import { addToken } from './commands/token.ts';
import { addToolchain } from './commands/toolchain.ts';
import { addTrigger } from './commands/trigger.ts';
import { addUnknown } from './commands/unknown.ts';
import { addUsage } from './commands/usage.ts';
import { addUser } from './commands/user.ts';
import { addWorkspace } from './commands/workspace.ts';
import { plain } from './terminal.ts';
import { UserError } from './user-error.ts';

// This runs from apps/cli/dist, in a clone and in a package alike.
const { version } = z.object({ version: z.string() }).parse(createRequire(import.meta.url)('../../../package.json'));

const program = new Command('muster').description('The agent server that a team hosts for itself.').version(version);
for (const add of [
  addServerCommands,
  addKubernetesCommands,
  addDoctor,
  addBackup,
  addLogin,
  addChat,
  addExec,
  addExperiment,
  addApproval,
  addUnknown,
  addRule,
  addContinue,
  addChanges,
  addPull,
  addPreview,
  addAcp,
  addSession,
  addShell,
  addSchedule,
  addTrigger,
  addAccount,
  addProvider,
  addModel,
  addCatalog,
  addWorkspace,
  addToolchain,
  addSecret,
  addRole,
  addAgent,
  addMcp,
  addSkill,
  addSlashCommands,
  addMemory,
  addKnowledge,
  addUser,
  addSso,
  addToken,
  addUsage,
  addBudget,
  addBilling,
  addCleanUp,
])
  add(program);

// A reader that has gone, as after `| head` or a closed terminal, is no fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!['EPIPE', 'EIO'].includes(codeOf(error) ?? '')) throw error;
  });
}

try {
  await program.parseAsync(withDefaultCommand(process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (!(error instanceof UserError || error instanceof ApiError || error instanceof ConnectionError)) throw error;
  console.error(`muster: ${plain(error.message)}`);
  process.exit(1);
}
