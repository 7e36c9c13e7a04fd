// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the references that people paste.
import { filledIn, placesOf, readSettings, secretsIn, variablesIn } from '../src/index.ts';

const URL = 'https://example.com/mcp';
const ENTRY = '{"command": "npx", "args": ["-y", "a-server"]}';
const NPX = { transport: 'stdio', command: 'npx', args: ['-y', 'a-server'], env: {} };
const one = (entry) => readSettings(JSON.stringify({ mcpServers: { a: entry } }));

test.each([
  ['Claude', `{"mcpServers": {"a": ${ENTRY}}}`],
  [
    "Claude Code's own file",
    `{"theme": "dark", "mcpServers": {}, "projects": {"/p": {"mcpServers": {"a": ${ENTRY}}}}}`,
  ],
  ['VS Code', `{\n// mine\n"inputs": [], "servers": {"a": ${ENTRY}, /* later */ },\n}`],
  ["VS Code's settings", `{"editor.tabSize": 2, "mcp": {"servers": {"a": ${ENTRY}}}}`],
  ['Zed', '{"context_servers": {"a": {"command": {"path": "npx", "args": ["-y", "a-server"]}}}}'],
  ['opencode', '{"mcp": {"a": {"type": "local", "command": ["npx", "-y", "a-server"]}}}'],
  ['a list', '{"mcpServers": [{"name": "a", "command": "npx", "args": ["-y", "a-server"]}]}'],
  ['servers alone', `{"a": ${ENTRY}}`],
  ['a piece without braces', `"a": ${ENTRY},`],
  ['a fenced block', `\`\`\`json\n{"mcpServers": {"a": ${ENTRY}}}\n\`\`\``],
  ['Notepad', `\ufeff{\r\n\u00a0\u00a0"mcpServers": {\r\n"a": ${ENTRY}}}\r\n`],
  ['a whole line as the command', '{"a": {"command": "npx -y \\"a-server\\""}}'],
  ['Windows', '{"a": {"command": "cmd", "args": ["/c", "npx", "-y", "a-server"], "env": null}}'],
  ['Windows, with more flags', '{"a": {"command": "cmd.exe", "args": ["/d", "/s", "/c", "npx -y a-server"]}}'],
  ['a path on a laptop', '{"a": {"command": "C:\\\\Program Files\\\\nodejs\\\\npx.cmd", "args": ["-y", "a-server"]}}'],
])('settings as from %s are read', (_, text) => {
  expect(readSettings(text)).toMatchObject({
    entries: [{ name: 'a', config: NPX, summary: 'npx a-server' }],
    problems: [],
  });
});

test.each([
  ...['http', 'HTTP', 'streamable-http', 'streamableHttp', 'streamable_http', 'remote'].map((type) => [
    { type, url: URL },
    'http',
  ]),
  [{ transportType: 'sse', url: URL }, 'sse'],
  [{ transport: { type: 'sse', url: URL } }, 'sse'],
  [{ url: 'https://example.com/sse' }, 'sse'],
  [{ serverUrl: URL }, 'http'],
  [{ httpUrl: URL }, 'http'],
  [{ url: '${BASE}/mcp' }, 'http'],
])('%j is %s', (entry, transport) => {
  expect(one(entry).entries[0].config.transport).toBe(transport);
});

test.each([
  [{ args: [] }, /^command:/],
  [{ command: 'x', args: '-y a' }, /^args: must be a list/],
  [{ command: 'x', env: { 'A B': '1' } }, /^env: "A B"/],
  [{ command: 'x', env: { A: {} } }, /^env.A:/],
  [{ command: 'x', url: URL }, /^type:/],
  [{ type: 'websocket', url: URL }, /^type: .*websocket/],
  [{ type: 'sse', command: 'x' }, /^url:/],
  [{ url: 'example.com/mcp' }, /^url:/],
  [{ url: 'https://${MCP_DIR}/' }, /^url:/],
  [{ url: URL, headers: { A: 'a\nb' } }, /^headers.A:/],
  ['npx', /must be an object/],
])('%j names its fault, and spoils no other', (bad, detail) => {
  const { entries, problems } = readSettings(JSON.stringify({ mcpServers: { bad, good: { url: URL } } }));
  expect([entries.map(({ name }) => name), problems]).toEqual([
    ['good'],
    [{ name: 'bad', detail: expect.stringMatching(detail) }],
  ]);
});

test('a single backslash, and a name that comes twice, spoil only their own entries', () => {
  const text = `{"servers": {"w": {"command": "node",\n"args": ["C:\\Users\\x.js"]}, "a": ${ENTRY}, "a": {"url": "${URL}"}}}`;
  expect(readSettings(text)).toMatchObject({
    entries: [{ config: NPX }],
    problems: [{ detail: expect.stringMatching(/^args: at line 2.*twice/) }, { name: 'a' }],
  });
});

test.each([
  [' ', /empty/],
  ['{\n“mcpServers”: {}}', /line 2, column 1: JSON needs straight/],
  [`{"a": ${ENTRY}\n"b": ${ENTRY}}`, /line 2, column 1: comma expected/],
  [ENTRY, /without a name/],
  ['{"mcpServers": {}}', /names no server/],
  ['['.repeat(100_000), /nested over 64/],
])('a text in which no server can be told is refused with the cause (%#)', (text, why) => {
  expect(() => readSettings(text)).toThrow(why);
});

test('what would approve or start anything is not taken over', () => {
  expect(one({ url: URL, autoApprove: ['x'], alwaysAllow: [], disabled: true, timeout: 30_000 }).entries).toMatchObject(
    [{ enabled: false, timeoutSeconds: 30, warnings: [expect.stringMatching(/^autoApprove is not/)] }],
  );
});

test('variables get the values that people give, and never those of this process', () => {
  const env = { A: '${env:USER}', B: '$TOKEN', C: '${input:api-key}', D: '${REGION:-eu}', PORT: 80 };
  const { config } = one({ command: 'x', args: ['${workspaceFolder}/a'], env }).entries[0];
  expect(variablesIn(config, { TOKEN: 't' }).missing).toEqual(['USER', 'api-key']);
  expect(filledIn(config, { ...placesOf(), TOKEN: '$& ${REGION}' })).toMatchObject({
    args: ['/workspace/a'],
    env: { A: '${env:USER}', B: '$& ${REGION}', D: 'eu', PORT: '80' },
  });
});

test.each([
  [{ url: URL, authorization_token: 'x' }, /^authorization_token is not taken over: put a key in headers/],
  [{ url: URL, auth: { token: 'x' } }, /^auth is not/],
  [{ url: URL, env: { A: 'b' } }, /^env is not/],
  [{ command: 'npx', arguments: ['a-server'] }, /^arguments is not/],
  [{ command: 'x', args: ['${config:my.path}'] }, /^\$\{config:my.path\} is no reference/],
  [{ command: '~/.local/bin/uvx' }, /own uvx is used/],
  [{ command: 'npx mcp-remote https://example.com' }, /Give the url instead/],
])('%j is taken with a warning', (entry, warning) => {
  expect(one(entry).entries[0].warnings).toEqual([expect.stringMatching(warning)]);
});

test('a server that was pasted beside the list is named', () => {
  expect(readSettings(`{"mcpServers": {"a": ${ENTRY}}, "b": ${ENTRY}}`).problems).toEqual([
    { name: 'b', detail: expect.stringMatching(/Move it inside/) },
  ]);
});

test.each(['KEY=s3cret npx -y a-server', 'env KEY=s3cret npx -y a-server'])('%j sets a variable', (command) => {
  expect(one({ command }).entries).toMatchObject([
    { config: { ...NPX, env: { KEY: 's3cret' } }, summary: 'npx a-server' },
  ]);
});

test('secrets are found wherever they stand, and other values are not', () => {
  const args = [
    ...['--api-key', 's-1', '--token=s-2', 'postgres://u:s-3@db/x', '--region', 'eu-west-1'],
    ...['--header', 'Authorization: Bearer s-4', '--header', 'X-Api-Key:s-5', '${input:My login}'],
  ];
  const env = {
    ...{ GH_TOKEN: '${T}', DB_PWD: 's-7', HEADERS: '{"Authorization": "Bearer s-8"}', LEVEL: 'debug' },
    ...{ KEY_FILE: 'key.pem', AUTH_TYPE: 'o-auth', KEYCLOAK: 'x-1', GIT_AUTHOR: 'A. Name', DB_PASSWORD: 'postgres' },
  };
  const { config } = one({ command: 'x', args, env }).entries[0];
  const random = 'z1'.repeat(10);
  expect(secretsIn(config, { T: 's-6', 'My login': random }).sort()).toEqual([
    ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `s-${n}`),
    random,
  ]);
});

describe("Codex's config.toml", () => {
  const CONFIG = `# Mine
model = "gpt-5"
[projects."/home/ann/api"]
trust_level = "trusted"

[mcp_servers.local]
command = "npx"
args = ["-y", "a-server"]
env_vars = ["TOKEN", { name = "REGION", source = "local" }]
startup_timeout_sec = 20
tool_timeout_sec = 7200
enabled = false
[mcp_servers.local.env]
PORT = 80

[mcp_servers."far away"]
url = "${URL}"
bearer_token_env_var = "KEY"
http_headers = { X-Team = "a" }
env_http_headers = { X-User = "USER_ID" }
scopes = ["read", "write"]
disabled_tools = ["drop"]

[mcp_servers.broken]
args = []
`;

  test.each([
    ['as it is', CONFIG],
    ['from Notepad', `\ufeff${CONFIG.replaceAll('\n', '\r\n')}`],
    ['in a fence', `\`\`\`toml\n${CONFIG}\`\`\``],
  ])('is read %s', (_, text) => {
    expect(readSettings(text)).toMatchObject({
      entries: [
        {
          name: 'local',
          config: { ...NPX, env: { TOKEN: '${TOKEN}', REGION: '${REGION}', PORT: '80' } },
          enabled: false,
          timeoutSeconds: 3600,
          warnings: [],
        },
        {
          name: 'far away',
          config: {
            transport: 'http',
            headers: { Authorization: 'Bearer ${KEY}', 'X-Team': 'a', 'X-User': '${USER_ID}' },
            oauth: { scope: 'read write' },
          },
          warnings: ['disabled_tools is not taken over: a rule can deny a tool.'],
        },
      ],
      problems: [{ name: 'broken', detail: expect.stringMatching(/^command: /) }],
    });
  });

  test('with a fault is refused by its line, and none of its text is quoted', () => {
    const broken = '[mcp_servers.a]\nbearer_token = "hunter2"\ncommand = npx\n';
    expect(() => readSettings(broken)).toThrow(/^config: it is not TOML, at line 3, column \d+: [^\n"]+$/);
    expect(() => readSettings('model = "gpt-5"')).toThrow('[mcp_servers.NAME]');
  });
});

test('a server that needs a container engine is imported switched off', () => {
  expect(one({ command: 'docker', args: ['run', '-i', 'image'] }).entries).toMatchObject([
    { enabled: false, warnings: [expect.stringMatching(/does not run in the sandbox, so the server is switched off/)] },
  ]);
});
