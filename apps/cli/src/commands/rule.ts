import { Effect, Mode, type NewRule, type RuleMatch, routes, Tier, type ToolCallRow, type Verdict } from '@muster/api';
import { allPages, type Client, visible } from '@muster/client';
import { describeMatch } from '@muster/policy';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { describeEffect } from '../describe-effect.ts';
import { allSchedules, allWorkspaces, everyPage, findSchedule, findWorkspace } from '../lookup.ts';
import { clientCommand, jsonObject, wholeNumber } from '../options.ts';
import { printTable } from '../terminal.ts';
import { UserError } from '../user-error.ts';

interface ScopeOptions extends ConnectOptions {
  workspace?: string;
  session?: string;
  schedule?: string;
}

type AddOptions = ScopeOptions & RuleMatch & { team?: true; dryRun?: true; days: number };

const scoped = (parent: Command, name: string, description: string): Command =>
  clientCommand(parent, name)
    .description(description)
    .option('--workspace <name>', 'by name or id (default: the one on this folder)')
    .addOption(new Option('--session <id>', 'one session, in place of a workspace').conflicts('workspace'))
    .addOption(new Option('--schedule <name>', "one schedule's runs").conflicts(['workspace', 'session', 'dryRun']));

export function addRule(program: Command): void {
  const rule = program.command('rule').description('say what the agent may do, must ask for, and may never do');
  for (const effect of Effect.options) {
    scoped(
      rule,
      effect,
      `add a rule to ${effect === 'ask' ? 'ask for' : effect} the calls that match all of these options`,
    )
      .addOption(
        new Option('--team', 'for every workspace, and never loosened (admins; ask or deny)').conflicts([
          'workspace',
          'session',
          'schedule',
        ]),
      )
      .option('--command <pattern>', 'one command, with * for anything: "git *"')
      .option('--path <glob>', 'a file, a folder or a glob')
      .option('--host <host>', 'a host that web_fetch contacts: example.com or "*.example.com"')
      .option('--tool <name>')
      .option('--group <server>', 'the tools of an MCP server, or with * of any')
      .addOption(new Option('--tier <tier>', 'all reading, all changes or all commands').choices(Tier.options))
      .option('--dry-run', 'save nothing, and show which recent calls it would have changed')
      .option('--days <n>', 'how far back --dry-run looks', wholeNumber(366), 7)
      .action((options) => add(effect, options));
  }
  clientCommand(rule, 'list')
    .description('list the rules')
    .option('--workspace <name>', "only its own and the team's")
    .action(list);
  clientCommand(rule, 'revoke').description('remove rules').argument('<id...>').action(revoke);
  clientCommand(rule, 'forget')
    .description('revoke all of your learned rules in a workspace')
    .option('--workspace <name>', 'by name or id (default: the one on this folder)')
    .option('--saved', 'also the allow rules that you saved, as with Always')
    .option('--everyone', "everyone's, and the allow rules that people saved for themselves (owners)")
    .action(forget);
  scoped(rule, 'explain', 'say what the gate would decide about a call, and why')
    .argument('<command|tool>', 'a command line, or the name of a tool')
    .argument('[arguments]', "the tool's, as JSON", parseArguments)
    .addOption(new Option('--mode <mode>').choices(Mode.options))
    .option('--text <message>', 'what the person said')
    .action(explain);
  clientCommand(program, 'audit')
    .description('list the newest tool calls, with their verdicts')
    .option('--workspace <name>')
    .option('--session <id>')
    .addOption(new Option('--effect <effect>').choices(Effect.options))
    .option('--limit <n>', 'how many', wholeNumber(1000), 30)
    .action(audit);
}

const parseArguments = jsonObject(`'{"path": "a.ts"}'. A command line goes in quotes, as one argument`);

async function scopeOf(
  client: Client,
  { workspace, session, schedule }: ScopeOptions,
): Promise<Pick<NewRule, 'workspaceId' | 'sessionId' | 'scheduleId'>> {
  if (schedule) return { scheduleId: (await findSchedule(client, schedule)).id };
  return session ? { sessionId: session } : { workspaceId: (await findWorkspace(client, workspace)).id };
}

const subjectOf = ({ tool, judged }: ToolCallRow): string =>
  `${tool} ${(judged.command ?? judged.host ?? judged.targets.map(({ path }) => path).join(' ')).replace(/\s+/g, ' ').slice(0, 80)}`;

async function add(effect: Effect, options: AddOptions): Promise<void> {
  const { client } = connect(options);
  const { command, path, host, tool, group, tier, team, days } = options;
  const match = { command, path, host, tool, group, tier };
  if (!Object.values(match).some(Boolean) && !options.session)
    throw new UserError('Say which calls the rule matches, with --command, --path, --host, --tool, --group or --tier.');
  if (command && !command.includes('*'))
    console.error(
      visible(`This matches only "${command}" with no arguments after it. "${command} *" matches it with any.`),
    );
  const body = { effect, ...match, ...(team ? { team } : await scopeOf(client, options)) };
  if (!options.dryRun)
    return console.log(
      visible(`Added rule ${(await client.call(routes.createRule, { body })).id}: ${effect} ${describeMatch(match)}.`),
    );
  const { examined, changed, items } = await client.call(routes.replayRule, { body: { ...body, days } });
  const rows = items.map(({ call, before, after }) => [
    call.createdAt,
    `${before.effect} → ${after.effect}`,
    subjectOf(call),
  ]);
  if (rows.length) printTable(['WHEN', 'CHANGE', 'CALL'], rows, '');
  console.log(`It would change ${changed} of the ${examined} calls of the last ${days} days. Nothing was saved.`);
}

async function list(options: ScopeOptions): Promise<void> {
  const { client } = connect(options);
  const workspaceId = options.workspace && (await findWorkspace(client, options.workspace)).id;
  const names = new Map((await allWorkspaces(client)).map(({ id, name }) => [id, name]));
  for (const { id, name } of await allSchedules(client)) names.set(id, `schedule ${name}`);
  const rules = await allPages((cursor) =>
    client.call(routes.listRules, { query: { ...everyPage(cursor).query, workspaceId } }),
  );
  const rows = rules.map((rule) => [
    rule.id,
    rule.source,
    rule.sessionId
      ? `session ${rule.sessionId}`
      : (names.get(rule.scheduleId ?? rule.workspaceId ?? '') ?? 'everywhere'),
    describeEffect(rule),
    describeMatch(rule),
  ]);
  printTable(
    ['ID', 'SOURCE', 'WHERE', 'EFFECT', 'WHAT'],
    rows,
    'No rule yet. `muster rule allow --help` shows how to add one.',
  );
}

async function revoke(ids: string[], options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  for (const ruleId of ids)
    await client.call(routes.deleteRule, { params: { ruleId } }).then(() => console.log(`Revoked ${ruleId}.`));
}

async function forget(options: ScopeOptions & { everyone?: true; saved?: true }): Promise<void> {
  const { client } = connect(options);
  const { id } = await findWorkspace(client, options.workspace);
  const { revoked } = await client.call(routes.forgetLearnedRules, {
    params: { id },
    query: { everyone: options.everyone, saved: options.saved },
  });
  console.log(
    `Revoked ${revoked} ${options.saved ? 'allow' : options.everyone ? 'personal' : 'learned'} rule${revoked === 1 ? '' : 's'}.`,
  );
}

async function explain(
  first: string,
  args: Record<string, unknown> | undefined,
  options: ScopeOptions & { mode?: Mode; text?: string },
): Promise<void> {
  const { client } = connect(options);
  const call = args ? { tool: first, arguments: args } : { tool: 'bash', arguments: { command: first } };
  const body = { ...(await scopeOf(client, options)), ...call, mode: options.mode, text: options.text };
  const { verdict, steps, always } = await client.call(routes.explainCall, { body });
  const describe = ({ effect, rule, reason }: Verdict): string => `${effect}: ${reason} (${rule})`;
  const others = [...new Set(steps.map(describe))];
  const saves = always.length ? [`"Always" would allow ${always.map(describeMatch).join(', ')}.`] : [];
  console.log(
    visible([describe(verdict), ...(others.length > 1 ? others.map((line) => `  ${line}`) : []), ...saves].join('\n')),
  );
}

async function audit(options: ScopeOptions & { effect?: Effect; limit: number }): Promise<void> {
  const { client } = connect(options);
  const workspaceId = options.workspace && (await findWorkspace(client, options.workspace)).id;
  const { items } = await client.call(routes.listToolCalls, {
    query: { workspaceId, sessionId: options.session, effect: options.effect, limit: options.limit },
  });
  const rows = items.map((call) => [
    call.createdAt,
    call.verdict.effect + (call.decision ? ` → ${call.decision}` : ''),
    call.outcome ?? '',
    subjectOf(call),
    call.verdict.reason,
  ]);
  printTable(['WHEN', 'VERDICT', 'OUTCOME', 'CALL', 'WHY'], rows, 'No call has been judged yet.');
}
