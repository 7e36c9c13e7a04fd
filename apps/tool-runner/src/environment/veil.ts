import type { Stream, Watch } from '@muster/sandbox';

/** As one character for each byte, so that a chunk may end anywhere. */
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');

/** What is the same in the base64 of any text that holds it, for each of the three places at which it can begin. */
const inBase64 = (value: string): string[] =>
  [0, 1, 2].flatMap((skipped) => {
    const bytes = Buffer.from(value).subarray(skipped);
    const form = bytes.subarray(0, bytes.length - (bytes.length % 3)).toString('base64');
    // The command base64 breaks its lines.
    return skipped ? form : [form, form.replace(/.{76}(?=.)/g, '$&\n')];
  });

/** Each way in which a secret is commonly written, with its name, longest first. */
export const formsOf = (secrets: Record<string, string>): [form: string, name: string][] =>
  Object.entries(secrets)
    .flatMap(([name, value]) =>
      [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1), ...inBase64(value)].map(
        (form): [string, string] => [bytesOf(form), name],
      ),
    )
    .sort(([a], [b]) => b.length - a.length);

/** Takes a command's secrets out of its output before that is shown, or saved where a later command could read it. */
export class Veil implements Disposable {
  private readonly names: Map<string, string>;
  private readonly pattern: RegExp;
  private readonly held = { stdout: '', stderr: '' };

  constructor(
    secrets: Record<string, string>,
    private readonly passOn: Watch['onOutput'],
  ) {
    this.names = new Map(formsOf(secrets));
    this.pattern = new RegExp([...this.names.keys()].map((form) => form.replace(/\W/g, '\\$&')).join('|'), 'g');
  }

  readonly onOutput = (bytes: Buffer, stream: Stream): void => {
    const text = (this.held[stream] + bytes.toString('latin1')).replace(
      this.pattern,
      (form) => `[secret:${this.names.get(form)}]`,
    );
    const end = text.length - this.unfinished(text);
    this.held[stream] = text.slice(end);
    if (end) this.passOn(Buffer.from(text.slice(0, end), 'latin1'), stream);
  };

  [Symbol.dispose](): void {
    for (const stream of ['stdout', 'stderr'] as const)
      if (this.held[stream]) this.passOn(Buffer.from(this.held[stream], 'latin1'), stream);
  }

  /** How much of its end could be the start of a secret. */
  private unfinished(text: string): number {
    let longest = 0;
    for (const form of this.names.keys())
      for (let at = Math.max(text.length - form.length, 0); at < text.length - longest; at++)
        if (text[at] === form[0] && form.startsWith(text.slice(at))) longest = text.length - at;
    return longest;
  }
}
