import { GROUP_MARK, MCP_LIMITS, type McpServer, type McpServerInFull, quoted, routes } from '@muster/api';
import { allPages, type Client } from '@muster/client';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import {
  describeShadows,
  type OwnerOptions,
  ownerNames,
  pickOwned,
  reportProblems,
  resolveOwner,
  shadowsOf,
  withOwnerOptions,
} from '../extensions/owners.ts';
import { everyPage } from '../lookup.ts';
import { addVariable, clientCommand, wholeNumber } from '../options.ts';
import { plain, printTable, readText, warn } from '../terminal.ts';

interface Options extends OwnerOptions {
  var?: Record<string, string>;
  allowHost?: string[];
  timeout?: number;
  on?: boolean;
  off?: boolean;
  replace?: true;
}

const allServers = (client: Client): Promise<McpServer[]> =>
  allPages((cursor) => client.call(routes.listMcpServers, everyPage(cursor)));

const variableOption = (): Option =>
  new Option('--var <name[=value]>', 'the value of a variable, else from this shell; may be repeated').argParser(
    addVariable,
  );

function nextStep({ name, state, missing }: McpServer): string {
  if (state === 'needs_values')
    return ` Give them with: muster mcp set ${quoted(name)} ${missing.map((one) => `--var ${quoted(one)}`).join(' ')}`;
  return state === 'needs_sign_in' ? ` Sign in with: muster mcp login ${quoted(name)}` : '';
}

const stateOf = ({ state }: McpServer): string => state.replace('_sign_in', ' sign-in').replace('_', ' ');

async function printServer(client: Client, server: McpServer): Promise<void> {
  const { name, transport, summary, allowedHosts, warnings } = server;
  const reach = allowedHosts.length ? `, reaching ${allowedHosts.join(', ')}` : '';
  console.log(plain(`${name} (${transport}: ${summary}${reach}): ${stateOf(server)}.${nextStep(server)}`));
  warn([...(await shadowsOf(client, server)), ...warnings.map((warning) => `${name}: ${warning}`)]);
}

async function printInFull(client: Client, server: McpServerInFull): Promise<void> {
  await printServer(client, server);
  if (server.lastError) console.log(plain(`Its last error, at ${server.lastErrorAt}: ${server.lastError}`));
  const rows = server.tools.map(({ name, description }) => [
    server.name + GROUP_MARK + name,
    description.replace(/\s+/g, ' ').slice(0, 90),
  ]);
  printTable(['TOOL', 'DESCRIPTION'], rows, 'No tool of it is known.');
}

export function addMcp(program: Command): void {
  const mcp = program.command('mcp').description('connect MCP servers');
  const about = (
    name: string,
    description: string,
    act: (client: Client, params: { serverId: string }, options: Options) => Promise<void>,
  ): Command =>
    withOwnerOptions(clientCommand(mcp, name).description(description).argument('<server>')).action(
      async (wanted: string, options: Options) => {
        const { client } = connect(options);
        const { id } = await pickOwned(client, await allServers(client), wanted, 'MCP server', options);
        await act(client, { serverId: id }, options);
      },
    );

  withOwnerOptions(clientCommand(mcp, 'import'))
    .description("add the servers in another client's settings, or replace those of the same name")
    .argument('<file>', 'such as .mcp.json, or - for standard input')
    .addOption(variableOption())
    .option('--replace', 'also where a server then loses its stored values or sign-ins')
    .action(importServers);
  clientCommand(mcp, 'list').description('list the servers and their state').action(list);
  about('show', "show a server's state, last error and tools", async (client, params) =>
    printInFull(client, await client.call(routes.getMcpServer, { params })),
  );
  about('check', 'start a server, and list its tools anew', async (client, params) => {
    const server = await client.call(routes.checkMcpServer, { params });
    await printInFull(client, server);
    if (server.state !== 'ready' && server.state !== 'shadowed') process.exitCode = 1;
  });
  about('set', 'change a server', async (client, params, { var: variables, allowHost, timeout, on, off }) => {
    const allowedHosts = allowHost?.filter((host) => host !== 'none');
    const body = { variables, allowedHosts, timeoutSeconds: timeout, enabled: off ? false : on };
    await printServer(client, await client.call(routes.updateMcpServer, { params, body }));
  })
    .addOption(variableOption())
    .option('--allow-host <host...>', "all that a stdio server may reach beside the workspace's, or none")
    .option('--timeout <seconds>', 'how long a call may be silent', wholeNumber(MCP_LIMITS.longestCallSeconds))
    .addOption(new Option('--on', 'switch it on').conflicts('off'))
    .option('--off', 'switch it off');
  about('login', 'sign in to a server, for your private sessions', async (client, params) => {
    const { url } = await client.call(routes.startMcpSignIn, { params });
    console.log(`Open this in a browser that is signed in to Muster as you:\n${plain(url)}`);
  });
  about('logout', 'forget your sign-in to a server', async (client, params) => {
    await client.call(routes.endMcpSignIn, { params });
    console.log('Signed out.');
  });
  about('remove', 'remove a server', async (client, params) => {
    await client.call(routes.deleteMcpServer, { params });
    console.log('Removed.');
  });
}

async function importServers(file: string, options: Options): Promise<void> {
  const config = await readText(file);
  const { client } = connect(options);
  const body = { ...(await resolveOwner(client, options)), config, variables: options.var, replace: options.replace };
  const { imported, problems } = await client.call(routes.importMcpServers, { body });
  for (const server of imported) await printServer(client, server);
  reportProblems(problems);
}

async function list(options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const nameOf = await ownerNames(client);
  const rows = (await allServers(client)).map((one) => [
    ...[one.name, nameOf(one), one.transport, stateOf(one), String(one.toolCount ?? ''), describeShadows(one, nameOf)],
    (one.lastError ?? '').replace(/\s+/g, ' ').slice(0, 80),
  ]);
  printTable(
    ['NAME', 'FOR', 'TRANSPORT', 'STATE', 'TOOLS', 'USED INSTEAD', 'LAST ERROR'],
    rows,
    'No MCP server. Add some with `muster mcp import`.',
  );
}
