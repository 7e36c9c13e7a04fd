import { announceInputs, type Bus } from '@muster/bus';
import { EXTRACTION_PROMPT, exchangeOf, extractedFrom } from '@muster/memory';
import { appendInput, type Db, type Extraction, readEvents, takeExtraction } from '@muster/store';
import { askOnce } from '../models/lone-call.ts';
import type { ModelServices } from '../models/model-user.ts';
import { propose } from './proposing.ts';

const SECONDS = 60;
const AT_ONCE = 8;

type Services = ModelServices & { bus: Bus };

async function textAt(db: Db, sessionId: string, seq: number | null): Promise<string> {
  const [event] = seq ? (await readEvents(db, sessionId, seq - 1, 1)).events : [];
  return (event && 'text' in event && event.text) || '';
}

async function extract(
  services: Services,
  { askedSeq, answerSeq, ...turn }: Extraction,
  cancel: AbortSignal,
): Promise<void> {
  const [{ db, bus, logger }, { sessionId, turnId }] = [services, turn];
  const text = exchangeOf(await textAt(db, sessionId, askedSeq), await textAt(db, sessionId, answerSeq));
  const reply = await askOnce(
    services,
    { ...turn, kind: 'extraction', seconds: SECONDS, priority: 'background', cancel },
    { system: EXTRACTION_PROMPT, history: [{ role: 'user', text }], tools: [], answerOnly: false, textMode: false },
  );
  const failure = 'code' in reply ? reply : reply.failure;
  if (failure) logger.warn({ sessionId, turnId, code: failure.code }, 'no memories were extracted');
  for (const draft of 'code' in reply ? [] : extractedFrom(reply.text))
    for (const event of (await propose(services, { ...turn, ...draft, source: 'extraction' })).events)
      announceInputs(bus, sessionId, [await appendInput(db, sessionId, event)]);
}

/** Looks through the turns that have ended in workspaces which ask for it. No turn waits for this. */
export async function extractDue(services: Services, stopping: AbortSignal): Promise<void> {
  if (!(await services.policies.memory()).hasExtractions) return;
  const work = async (): Promise<void> => {
    for (;;) {
      const due = !stopping.aborted && (await takeExtraction(services.db));
      if (!due) return;
      await extract(services, due, stopping);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}
