import { routes } from '@muster/api';
import type { Command } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { allSchedules, findSchedule } from '../lookup.ts';
import { clientCommand } from '../options.ts';
import { promptOf } from '../prompt-file.ts';
import { type AddOptions, addCommand, addWithRules } from '../schedules/add.ts';
import { addSharedCommands, commandsOf, type Named, rulesOf } from '../schedules/commands.ts';
import { followRun } from '../schedules/follow-run.ts';
import { type ChangeOptions, settingsOf, withChanges, withTiming } from '../schedules/options.ts';
import { notesOf, printSaved, printSchedule, printSchedules, warnOfScheduler } from '../schedules/print.ts';
import { plain } from '../terminal.ts';
import { UserError } from '../user-error.ts';

export function addSchedule(program: Command): void {
  const group = program.command('schedule').description('run prompts unattended');
  const command = commandsOf(group, (client, wanted) => findSchedule(client, wanted, false));
  withTiming(addCommand(group)).action(add);
  clientCommand(group, 'list').description('list the schedules').action(list);
  command('show', 'show a schedule, with its rules', async ({ client, schedule }) =>
    printSchedule(schedule, await rulesOf(client, schedule)),
  );
  withTiming(withChanges(command('set', 'change a schedule', set)));
  command('run', 'run it now, or make up a missed run; exits with 0 only if that is done', run)
    .argument('[missed-run]')
    .option('--detach', 'do not wait for it');
  command('dismiss', 'decide not to make up a missed run', dismiss).argument('<run>');
  command('pause', 'stop running it', async ({ client, params }) =>
    printSaved(await client.call(routes.pauseSchedule, { params })),
  );
  command('resume', 'run it again, from now on', async ({ client, params }) =>
    printSaved(await client.call(routes.resumeSchedule, { params })),
  );
  addSharedCommands(command);
}

async function add(name: string, typed: string | undefined, options: AddOptions): Promise<void> {
  const { client } = connect(options);
  const prompt = await promptOf(typed, options);
  if (prompt === undefined)
    throw new UserError('A schedule needs a prompt. Give it after the name, or with --prompt-file.');
  if (!options.cron && !options.every) throw new UserError('Say when the schedule runs, with --cron or --every.');
  const made = await addWithRules(client, { name, prompt }, options, (body) =>
    client.call(routes.createSchedule, { body }),
  );
  printSaved(made);
  await warnOfScheduler(client);
}

async function list(options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  printSchedules(await allSchedules(client, false));
  await warnOfScheduler(client);
}

async function set({ client, schedule, params, options }: Named<ChangeOptions>): Promise<void> {
  const body = {
    ...settingsOf(options, schedule.timeZone),
    name: options.name,
    prompt: await promptOf(options.prompt, options),
  };
  printSaved(await client.call(routes.updateSchedule, { params, body }));
}

async function run({ client, params, runId, options }: Named<{ detach?: true }>): Promise<void> {
  const begun = await (runId
    ? client.call(routes.makeUpRun, { params: { ...params, runId } })
    : client.call(routes.createRun, { params }));
  if (options.detach && begun.status === 'running')
    return console.log(`Run ${begun.id} has begun, in session ${begun.sessionId}.`);
  if (begun.backlog === 'queued') {
    console.error(`Run ${begun.id} will begin after the one that is going.`);
    if (options.detach) return;
  }
  await followRun(client, begun);
}

async function dismiss({ client, params, runId = '' }: Named<unknown>): Promise<void> {
  const decided = await client.call(routes.dismissRun, { params: { ...params, runId } });
  console.log(
    decided.backlog === 'dismissed'
      ? 'Dismissed.'
      : plain(`Nothing was changed: that run is ${decided.status}. ${notesOf(decided)}`),
  );
}
