// Runs in the browser's sandbox. Usage: browser-driver.mjs PLAYWRIGHT_FOLDER CHROMIUM PROXY_PORT
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import pLimit from 'p-limit';
import type * as Playwright from 'playwright-core';
import { OWN_HOSTS } from '../../rules/addresses.ts';
import type { Call, FileAnswer, FromDriver } from '../protocol.ts';
import { PageEvents } from './page-events.ts';
import { routeRequests } from './requests.ts';
import { runCall } from './run-call.ts';

const MAX_TABS = 5;

const [playwrightFolder = '', executablePath = '', proxyPort] = process.argv.slice(2);
const lines = createInterface(process.stdin)
  .on('close', () => process.exit())
  [Symbol.asyncIterator]();
const inTurn = pLimit(1);

/** A report is answered by the next call, so a file that a page wants between calls waits for that. */
const exchange = <Answer>(message: FromDriver): Promise<Answer> =>
  inTurn(async () => {
    process.stdout.write(`${JSON.stringify(message)}\n`);
    return JSON.parse((await lines.next()).value ?? '');
  });

const { chromium }: typeof Playwright = createRequire(import.meta.url)(playwrightFolder);
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-quic', '--js-flags=--max-old-space-size=1024'],
});
browser.on('disconnected', () => process.exit(1));
const context = await browser.newContext({
  viewport: { width: 1280, height: 800 },
  // Chromium's own exception is wider than the session's names: it takes in link-local addresses.
  proxy: { server: `http://127.0.0.1:${proxyPort}`, bypass: ['<-loopback>', ...OWN_HOSTS].join() },
  acceptDownloads: false,
  serviceWorkers: 'block',
  locale: 'en-US',
});
context.on('page', (page) => {
  // It may have closed itself.
  if (context.pages().length > MAX_TABS) page.close().catch(() => {});
});

let call: Call | undefined;
const acts = (): boolean => call?.acts ?? false;
const events = new PageEvents(context, acts);
await routeRequests(context, acts, (path) => exchange<FileAnswer>({ kind: 'read', path }));

call = await exchange<Call>({ kind: 'ready' });
for (;;) call = await exchange<Call>(await runCall(context, events, call));
