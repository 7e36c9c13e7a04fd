import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { ApiError, allPages } from '@muster/client';
import { Dialect, type Model, type Prices, routes } from '@muster/contracts';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { everyPage } from '../lookup.ts';
import { clientCommand, wholeNumber } from '../options.ts';
import { printTable, readStdin } from '../terminal.ts';
import { UserError } from '../user-error.ts';

interface AddOptions extends ConnectOptions {
  baseUrl: string;
  model: string[];
  dialect: Dialect;
  apiKey?: string;
  apiKeyEnv?: string;
  inputPrice?: string;
  outputPrice?: string;
  cacheReadPrice?: string;
  cacheWritePrice?: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  maxConcurrency?: number;
  default?: true;
  update?: true;
}

export function addProvider(program: Command): void {
  const provider = program.command('provider').description('connect models');
  clientCommand(provider, 'add')
    .description('connect a provider; in a terminal it asks for the key')
    .argument('<id>', 'your name for it; its models are then <id>/<model>')
    .requiredOption('--base-url <url>', 'such as https://api.openai.com/v1')
    .requiredOption('--model <id...>', "the provider's own id of each model")
    .addOption(new Option('--dialect <dialect>', 'its wire protocol').choices(Dialect.options).default('openai-chat'))
    .option('--api-key <key>', 'the key, or - to read it from standard input; it is stored encrypted')
    .addOption(
      new Option('--api-key-env <name>', 'a variable that holds the key where the server was started').conflicts(
        'apiKey',
      ),
    )
    .option('--input-price <usd>', 'per million tokens')
    .option('--output-price <usd>', 'per million tokens')
    .option('--cache-read-price <usd>', '(default: the input price)')
    .option('--cache-write-price <usd>', '(default: the input price)')
    .option('--context-window <tokens>', "the model's window", wholeNumber(1e9))
    .option('--max-output-tokens <tokens>', 'the longest answer to ask for', wholeNumber(1e9))
    .option('--max-concurrency <n>', 'calls at once, over all workers', wholeNumber(10_000))
    .option('--default', "make the first model the team's default (the first ever added is that anyway)")
    .option('--update', 'change a provider that exists; its other models, and its key if none is given, stay')
    .action(add);
  clientCommand(provider, 'list').description('list the models').action(list);
}

async function askForKey(): Promise<string | undefined> {
  process.stderr.write('API key (not shown; Enter for none): ');
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: process.stdin, output: unseen, terminal: true });
  prompt.on('SIGINT', () => process.exit(130));
  const key = await prompt.question('').finally(() => prompt.close());
  process.stderr.write('\n');
  return key.trim() || undefined;
}

async function keyFrom({ apiKey, apiKeyEnv }: AddOptions): Promise<string | undefined> {
  if (apiKey === '-') return readStdin();
  return apiKey === undefined && !apiKeyEnv && process.stdin.isTTY ? askForKey() : apiKey;
}

function pricesFrom(options: AddOptions): Prices | undefined {
  const given = [options.inputPrice, options.outputPrice, options.cacheReadPrice, options.cacheWritePrice];
  // As they stand on a price list: $2.50, .5
  const [input, output, cacheRead, cacheWrite] = given.map((price) =>
    price?.trim().replace(/^\$/, '').replace(/^\./, '0.'),
  );
  if (input && output) return { input, output, cacheRead, cacheWrite };
  if (given.some((price) => price !== undefined))
    throw new UserError('Prices need both --input-price and --output-price.');
  return undefined;
}

async function add(id: string, options: AddOptions): Promise<void> {
  const { client } = connect(options);
  const { baseUrl, dialect, apiKeyEnv, maxConcurrency, contextWindow, maxOutputTokens } = options;
  const prices = pricesFrom(options);
  const models = options.model.map((modelId): Model => ({ id: modelId, contextWindow, maxOutputTokens, prices }));
  const fields = { baseUrl, apiKey: await keyFrom(options), apiKeyEnv, maxConcurrency };

  if (options.update) {
    const params = { providerId: id };
    const others = (await client.call(routes.getProvider, { params })).models.filter(
      (old) => !options.model.includes(old.id),
    );
    await client.call(routes.updateProvider, { params, body: { ...fields, models: [...others, ...models] } });
  } else {
    await client.call(routes.createProvider, { body: { id, dialect, ...fields, models } }).catch((error) => {
      const exists = error instanceof ApiError && error.problem.code === 'conflict';
      throw exists ? new UserError(`There is already a provider ${id}. Add --update to change it.`) : error;
    });
  }

  const names = models.map((model) => `${id}/${model.id}`);
  const { defaultModel } = await (options.default
    ? client.call(routes.updateSettings, { body: { defaultModel: names[0] ?? '' } })
    : client.call(routes.getSettings, {}));
  console.log(`Connected ${names.join(', ')}. The team's default model is ${defaultModel}.`);
  if (!prices)
    console.log('Without --input-price and --output-price, its calls are counted but their cost is unknown.');
}

async function list(options: ConnectOptions): Promise<void> {
  const { client } = connect(options);
  const providers = await allPages((cursor) => client.call(routes.listProviders, everyPage(cursor)));
  const { defaultModel } = await client.call(routes.getSettings, {});
  const rows = providers.flatMap(({ id, baseUrl, scripted, models }) =>
    models.map(({ id: modelId, prices }) => [
      `${id}/${modelId}${`${id}/${modelId}` === defaultModel ? ' (default)' : ''}`,
      prices ? `$${prices.input} in, $${prices.output} out` : 'unpriced',
      scripted ? 'scripted, not a real model' : baseUrl,
    ]),
  );
  printTable(['MODEL', 'PER MILLION TOKENS', 'AT'], rows, 'No model yet. Connect one with `muster provider add`.');
}
