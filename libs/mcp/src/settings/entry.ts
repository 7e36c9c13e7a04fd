import { describeIssues, line, MCP_LIMITS, type McpConfig } from '@muster/contracts';
import { z } from 'zod';
import { commandFor, needsContainers, registriesFor, summaryOf } from './command.ts';
import { unusedIn } from './unused.ts';
import { filledIn, placesOf, unknownReferenceIn, variablesIn } from './variables.ts';

export interface Entry {
  name: string;
  config: McpConfig;
  summary: string;
  enabled: boolean;
  allowedHosts: string[];
  timeoutSeconds: number | undefined;
  warnings: string[];
}

const TRANSPORTS = new Map<string, McpConfig['transport']>([
  ...['stdio', 'local', 'command'].map((word) => [word, 'stdio'] as const),
  ...['http', 'https', 'streamablehttp', 'streamable', 'httpstream', 'remote', 'url'].map(
    (word) => [word, 'http'] as const,
  ),
  ['sse', 'sse'],
]);

const Text = z
  .union([z.string(), z.number(), z.boolean()], 'must be a text')
  .transform(String)
  .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must not hold NUL or broken characters');

/** A whole value of `$NAME` is a reference too. A null is left out. */
const named = (names: RegExp, rule: string) =>
  z
    .record(z.string(), Text.nullable(), 'must be an object of names and values')
    .superRefine((fields, { addIssue }) => {
      const wrong = Object.keys(fields).find((name) => !names.test(name));
      if (wrong !== undefined) addIssue({ code: 'custom', message: `${JSON.stringify(wrong.slice(0, 100))} ${rule}` });
    })
    .transform((fields) =>
      Object.fromEntries(
        Object.entries(fields).flatMap(([name, value]) =>
          value === null ? [] : [[name, value.replace(/^(Bearer )?\$([A-Z_][A-Z\d_]*)$/, '$1$${$2}')]],
        ),
      ),
    )
    .optional();

const Env = named(/^[A-Za-z_]\w*$/, 'is no name for a variable');
const Headers = named(/^[\w!#$%&'*+.^`|~-]+$/, 'is no name for a header');
const Address = z.string('must be a text').trim().optional();
const Client = z
  .object({ clientId: Text, clientSecret: Text, CLIENT_ID: Text, CLIENT_SECRET: Text, scope: Text })
  .extend({ scopes: z.union([Text, z.array(Text)]) })
  .partial()
  .optional()
  .catch(undefined);

const Written = z.looseObject(
  {
    command: z
      .union([z.array(Text), z.string().refine((text) => Text.safeParse(text).success)], 'must be a text')
      .optional(),
    args: z.array(Text, 'must be a list, such as ["-y", "a-package"]').default([]),
    cwd: Text.optional(),
    env: Env,
    environment: Env,
    headers: Headers,
    oauth: Client,
    auth: Client,
    url: Address,
    serverUrl: Address,
    httpUrl: Address,
    baseUrl: Address,
    timeout: z.coerce.number('must be a number of seconds').min(0).optional(),
    disabled: z.boolean('must be true or false').optional(),
    enabled: z.boolean('must be true or false').optional(),
    isActive: z.boolean('must be true or false').optional(),
  },
  'must be an object with a command or a url',
);
type Written = z.infer<typeof Written>;

/** What is wrong with a remote server's address or headers, once their variables have values. */
export function remoteProblem(written: McpConfig, values: Record<string, string>): string | undefined {
  if (written.transport === 'stdio') return undefined;
  const { url, headers } = filledIn(written, { ...values, ...placesOf() });
  const parsed = URL.parse(url);
  const isOpen = variablesIn({ ...written, headers: {} }, values).missing.length > 0;
  if (!isOpen && !/^https?:$/.test(parsed?.protocol ?? '')) return 'url: must begin with https:// or http://.';
  if (parsed?.username || parsed?.password) return 'url: must not hold a password. Put that in a header.';
  const wrong = Object.keys(headers).find((name) => /[^\t\x20-\x7e]/.test(headers[name]?.trim() ?? ''));
  return wrong && `headers.${wrong}: must be one line of ASCII.`;
}

function transportOf(written: Written, url: string | undefined): McpConfig['transport'] | { problem: string } {
  const field = ['type', 'transportType', 'transport'].find(
    (name) => typeof written[name] === 'string' && written[name],
  );
  const word = String(field && written[field]);
  const said = TRANSPORTS.get(word.toLowerCase().replace(/[^a-z]/g, ''));
  if (field && !said) return { problem: `${field}: must be stdio, http or sse, and not ${word.slice(0, 40)}.` };
  if (said) return said;
  if (written.command?.length && url) return { problem: 'type: it has both a command and a url, so say which holds.' };
  if (!url) return 'stdio';
  return !written.httpUrl && /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http';
}

function configOf(written: Written): Pick<Entry, 'config' | 'warnings'> | { problem: string } {
  const url = written.url || written.serverUrl || written.httpUrl || written.baseUrl;
  const transport = transportOf(written, url);
  if (typeof transport !== 'string') return transport;
  if (transport === 'stdio') {
    const { words, assigned, warnings } = commandFor(written.command ?? [], written.args);
    const [command, ...args] = words;
    if (!command || !written.command?.length) return { problem: 'command: it needs a command to run, or else a url.' };
    const env = { ...written.environment, ...written.env, ...assigned };
    return { config: { transport, command, args, env, cwd: written.cwd || undefined }, warnings };
  }
  if (!url) return { problem: `url: a server of the type ${transport} needs one.` };
  const client = written.oauth ?? written.auth;
  const oauth = client && {
    clientId: client.clientId ?? client.CLIENT_ID,
    clientSecret: client.clientSecret ?? client.CLIENT_SECRET,
    scope: [client.scope ?? client.scopes ?? []].flat().join(' ') || undefined,
  };
  const config = { transport, url, headers: written.headers ?? {}, oauth };
  const problem = remoteProblem(config, {});
  return problem ? { problem } : { config, warnings: [] };
}

/** Some clients nest these, and some write null for what is not set. */
function flattened(value: unknown): unknown {
  const Fields = z.record(z.string(), z.unknown());
  const fields = Fields.safeParse(value).data;
  if (!fields) return value;
  const inner = ['transport', 'requestInit'].map((name) => Fields.safeParse(fields[name]).data);
  const command = Fields.safeParse(fields.command).data;
  const all = Object.assign({}, fields, ...inner, command && { ...command, command: command.path });
  return Object.fromEntries(Object.entries(all).filter(([, one]) => one !== null));
}

/** One server, as any client has it. A text names the field that is wrong. */
export function readEntry(givenName: string, value: unknown): Entry | string {
  // Else two servers' tools could have one name.
  const name = givenName.trim().replace(/_{2,}/g, '_').replace(/_$/, '');
  const badName = line(MCP_LIMITS.serverNameChars).safeParse(name === '*' ? '' : name).error;
  if (badName) return `name: ${describeIssues(badName)}`;
  if (JSON.stringify(value ?? null).length > MCP_LIMITS.entryChars)
    return `It has over ${MCP_LIMITS.entryChars} characters.`;
  const { data: written, error } = Written.safeParse(flattened(value));
  if (error) return describeIssues(error);
  const read = configOf(written);
  if ('problem' in read) return read.problem;

  const { config, warnings } = read;
  warnings.push(...unusedIn(flattened(value), config));
  const reference = unknownReferenceIn(config);
  if (reference) warnings.push(`${reference} is no reference that Muster knows, so it stays as it is.`);
  if (name !== givenName.trim()) warnings.push(`It is named ${name}, since __ parts a server's name from its tool's.`);
  // Cline counts seconds, and others milliseconds.
  const { timeout = 0 } = written;
  const seconds = Math.ceil(timeout > MCP_LIMITS.longestCallSeconds ? timeout / 1000 : timeout);
  const canRun = config.transport !== 'stdio' || !needsContainers(config.command);
  return {
    name,
    config,
    warnings,
    summary: config.transport === 'stdio' ? summaryOf(config) : (URL.parse(config.url)?.host ?? ''),
    enabled: canRun && !written.disabled && written.enabled !== false && written.isActive !== false,
    allowedHosts: config.transport === 'stdio' ? registriesFor(config) : [],
    timeoutSeconds: Math.min(seconds, MCP_LIMITS.longestCallSeconds) || undefined,
  };
}
