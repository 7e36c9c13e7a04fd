import { randomUUID } from 'node:crypto';
import type { ServiceName } from '@muster/contracts';
import type { Bus } from './bus.ts';
import { NoReply, type Transport } from './envelopes.ts';
import { subjects } from './subjects.ts';

/** Sends requests whose replies all come by one subscription. A reply's subject cannot be guessed from another's. */
export function requestsOver(bus: Bus, service: ServiceName): Transport {
  const inbox = `${subjects.inbox(service)}.${randomUUID()}`;
  const awaited = new Map<string, (text: string) => void>();
  let isListening = false;

  return (subject, text, timeoutMs) =>
    new Promise((resolve, reject) => {
      // A service that asks nothing has no right to an inbox.
      if (!isListening) bus.subscribe(`${inbox}.*`, (reply, message) => awaited.get(message.subject)?.(reply));
      isListening = true;
      const replyTo = `${inbox}.${randomUUID()}`;
      // The server's word that nobody listens has no text either.
      const settle = (reply = ''): void => {
        awaited.delete(replyTo);
        clearTimeout(timer);
        if (reply) resolve(reply);
        else reject(new NoReply(subject));
      };
      const timer = setTimeout(settle, timeoutMs);
      awaited.set(replyTo, settle);
      bus.publish(subject, text, replyTo);
    });
}
