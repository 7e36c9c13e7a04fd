import { Envelopes, subjects } from '@muster/bus';
import {
  type DailyUsage,
  ledgerRpc,
  type ModelCall,
  type Page,
  type PageRequest,
  Refusal,
  type Routes,
  routes,
  type User,
} from '@muster/contracts';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';

const REPLY_MS = 10_000;
const ROWS_PER_MESSAGE = 200;

function whoseUsage(user: User, asked: string | undefined): string | undefined {
  if (user.role === 'admin') return asked;
  if (asked && asked !== user.id) throw new Refusal('forbidden', "userId: only an admin may see another user's usage.");
  return user.id;
}

/** The ledger has no blob folder, so a long page is fetched in parts that each fit a message. */
async function inParts<Item>(
  page: PageRequest,
  fetchPart: (part: PageRequest) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  for (let { cursor } = page; ; ) {
    const part = await fetchPart({ limit: Math.min(page.limit - items.length, ROWS_PER_MESSAGE), cursor });
    items.push(...part.items);
    if (!part.nextCursor || items.length === page.limit) return { items, nextCursor: part.nextCursor };
    cursor = part.nextCursor;
  }
}

@Controller()
export class UsageController {
  constructor(@Inject(Envelopes) private readonly envelopes: Envelopes) {}

  @Handle(routes.listModelCalls)
  modelCalls({ user, query }: Call<Routes['listModelCalls']>): Promise<Page<ModelCall>> {
    const [rpc, userId] = [ledgerRpc.modelCalls, whoseUsage(user, query.userId)] as const;
    return inParts(query, (part) =>
      this.envelopes.request(subjects.ledger(rpc), rpc, { ...query, ...part, userId }, REPLY_MS),
    );
  }

  @Handle(routes.listDailyUsage)
  daily({ user, query }: Call<Routes['listDailyUsage']>): Promise<Page<DailyUsage>> {
    const [rpc, userId] = [ledgerRpc.dailyUsage, whoseUsage(user, query.userId)] as const;
    return inParts(query, (part) =>
      this.envelopes.request(subjects.ledger(rpc), rpc, { ...query, ...part, userId }, REPLY_MS),
    );
  }
}
