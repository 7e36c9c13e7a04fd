import { createParser } from 'eventsource-parser';
import { BadAnswer } from './failures.ts';

const MAX_EVENT_CHARS = 16 * 1024 * 1024;

/** Returns a function that takes an event stream's text, split anywhere, and passes each event's data on. */
export function sseReader(onData: (data: string) => void): (text: string) => void {
  let charsSinceEvent = 0;
  const parser = createParser({
    onEvent({ data }) {
      charsSinceEvent = 0;
      if (data) onData(data);
    },
  });
  return (text) => {
    charsSinceEvent += text.length;
    if (charsSinceEvent > MAX_EVENT_CHARS) throw new BadAnswer(`an event is longer than ${MAX_EVENT_CHARS} characters`);
    parser.feed(text);
  };
}

export function parseEvent(data: string): unknown {
  try {
    return JSON.parse(data);
  } catch {
    throw new BadAnswer(`an event is not JSON: ${data.slice(0, 200)}`);
  }
}
