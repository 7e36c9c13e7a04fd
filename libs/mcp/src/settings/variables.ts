import type { McpConfig } from '@muster/contracts';

/** `${NAME}`, `${env:NAME}`, `${input:id}` and `${NAME:-default}`, and `{env:NAME}`. */
const REFERENCE = /\$\{(?:(?:env|input|localEnv):)?([\w./-]{1,200}?)(?::-([^}]{0,1000}))?\}|\{env:(\w{1,200})\}/g;
const SECRET_NAME = /key|token|secret|auth|cookie|passw|credential|signature|(^|_)pat$/i;

type Values = Record<string, string>;

/** What editors fill in, as the server's sandbox has it. */
export const placesOf = ({ workspace = '/workspace', home = '~', programs = '' } = {}): Values => ({
  ...{ workspaceFolder: workspace, workspaceRoot: workspace, CLAUDE_PROJECT_DIR: workspace, PWD: workspace },
  ...{ workspaceFolderBasename: workspace.split('/').at(-1) ?? '', pathSeparator: '/', '/': '/' },
  ...{ userHome: home, HOME: home, MCP_DIR: programs, PATH: '' },
});

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'string' ? change(inner) : inner));
}

/** The variables that people give values to, and those of them that have neither a value nor a default. */
export function variablesIn(config: McpConfig, values: Values): { variables: string[]; missing: string[] } {
  const [variables, missing] = [new Set<string>(), new Set<string>()];
  mapTexts(config, (text) => {
    for (const [, dollar, fallback, plain, name = dollar ?? plain ?? ''] of text.matchAll(REFERENCE)) {
      if (Object.hasOwn(placesOf(), name)) continue;
      variables.add(name);
      if (fallback === undefined && !Object.hasOwn(values, name)) missing.add(name);
    }
    return text;
  });
  return { variables: [...variables], missing: [...missing] };
}

/** Never from any process's environment, which is not for those who paste settings to read. */
export const filledIn = <Config extends McpConfig>(config: Config, values: Values): Config =>
  mapTexts(config, (text) =>
    text.replace(REFERENCE, (whole, dollar?: string, fallback?: string, plain?: string) => {
      const name = dollar ?? plain ?? '';
      return (Object.hasOwn(values, name) ? values[name] : fallback) ?? whole;
    }),
  );

/** What is to be masked wherever it shows. A value such as a region would be masked in people's files too. */
export function secretsIn(written: McpConfig, values: Values): string[] {
  const config = filledIn(written, values);
  const words = config.transport === 'stdio' ? [...config.args, ...Object.values(config.env)] : [config.url];
  const urls = words.flatMap((word) => URL.parse(word) ?? []);
  const named = [
    ...Object.entries(values),
    ...Object.entries(
      config.transport === 'stdio' ? config.env : { ...config.headers, secret: config.oauth?.clientSecret },
    ),
    ...words.map(
      (word, at) => /^--?([\w-]+)=(.*)/s.exec(word)?.slice(1) ?? [/^--?[\w-]+$/.exec(words[at - 1] ?? '')?.[0], word],
    ),
    ...urls.flatMap(({ searchParams, password }) => [...searchParams, ['password', password]]),
  ];
  return named.flatMap(([name = '', value]) =>
    value && SECRET_NAME.test(name) && !/^\/\w+\/|\$\{/.test(value)
      ? value.replace(/^(Bearer|Basic|Token) +/i, '')
      : [],
  );
}
