import { ledgerRpc, type Page, Usage, type usageRoutes } from '@muster/contracts';
import { allNames, type Db } from '@muster/db';
import type { Call, Download } from '@muster/gateway-kit';
import { asCsv, type CsvRow } from './csv.ts';
import { type LedgerClient, ownUnlessAdmin } from './ledger-client.ts';

const limit = 400;
const TOKENS = Object.keys(Usage.shape);
const COLUMNS = {
  calls: [
    'startedAt',
    'id',
    'kind',
    'user',
    'workspace',
    'provider',
    'model',
    'outcome',
    ...TOKENS,
    'costUsd',
    'estimated',
    'repriced',
    'inputPrice',
    'cacheReadPrice',
    'cacheWritePrice',
    'outputPrice',
    'durationMs',
    'firstTokenMs',
    'userId',
    'workspaceId',
    'sessionId',
    'turnId',
    'scheduleId',
    'reasoningPrice',
  ],
  totals: [
    'name',
    'key',
    'calls',
    'unpricedCalls',
    'estimatedCalls',
    ...TOKENS,
    'costUsd',
    'share',
    'successRate',
    'cacheHitRate',
    'meanDurationMs',
    'meanFirstTokenMs',
  ],
  tool: ['tool', 'calls', 'okCalls', 'deniedCalls', 'askedCalls', 'meanDurationMs'],
  statement: [
    'month',
    'label',
    'workspaces',
    'calls',
    'unpricedCalls',
    'recordedUsd',
    'addedUsd',
    'takenOffUsd',
    'costUsd',
  ],
};

/** The first page is awaited here, so that a refusal is an error and not the start of a file. */
async function everyRow<Item>(
  fetchPage: (cursor?: string) => Promise<Page<Item>>,
  toRow: (item: Item) => CsvRow,
): Promise<AsyncIterable<CsvRow>> {
  const first = await fetchPage();
  return (async function* () {
    for (let page = first; ; page = await fetchPage(page.nextCursor)) {
      yield* page.items.map(toRow);
      if (!page.nextCursor) return;
    }
  })();
}

export class ExportsService {
  constructor(
    private readonly db: Db,
    private readonly ledger: LedgerClient,
  ) {}

  async usage({ user, query }: Call<typeof usageRoutes.exportUsage>): Promise<Download> {
    const { table, ...filter } = ownUnlessAdmin(user, query);
    const name = `muster-usage-${table}`;
    if (table === 'tool') return asCsv(name, COLUMNS.tool, (await this.ledger.ask(ledgerRpc.toolTotals, filter)).items);
    if (table !== 'calls') {
      const page = (cursor?: string) =>
        this.ledger.ask(ledgerRpc.totals, { ...filter, by: table, limit, cursor: Number(cursor ?? 0) });
      return asCsv(name, COLUMNS.totals, await everyRow(page, ({ usage, ...group }) => ({ ...group, ...usage })));
    }
    const [users, workspaces] = await Promise.all([allNames(this.db, 'users'), allNames(this.db, 'billedWorkspaces')]);
    const rows = await everyRow(
      (cursor) => this.ledger.ask(ledgerRpc.modelCalls, { ...filter, order: 'oldest', limit, cursor }),
      ({ usage, rates, ...call }) => ({
        ...call,
        ...usage,
        user: users.get(call.userId),
        workspace: workspaces.get(call.workspaceId ?? ''),
        inputPrice: rates?.input,
        cacheReadPrice: rates?.cacheRead,
        cacheWritePrice: rates?.cacheWrite,
        outputPrice: rates?.output,
        reasoningPrice: rates?.reasoning,
      }),
    );
    return asCsv(name, COLUMNS.calls, rows);
  }

  /** An adjustment has two columns, since a cell that begins with a minus would have to be text. */
  async statement({ query }: Call<typeof usageRoutes.exportStatement>): Promise<Download> {
    const { month, lines } = await this.ledger.ask(ledgerRpc.statement, query);
    const rows = lines.map(({ workspaces, adjustmentUsd, ...line }) => {
      const [addedUsd, takenOffUsd] = adjustmentUsd.startsWith('-')
        ? ['0', adjustmentUsd.slice(1)]
        : [adjustmentUsd, '0'];
      return { ...line, month, workspaces: workspaces.join(', '), addedUsd, takenOffUsd };
    });
    return asCsv(`muster-statement-${month}`, COLUMNS.statement, rows);
  }
}
