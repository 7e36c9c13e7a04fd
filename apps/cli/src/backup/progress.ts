import { grouped } from '../terminal.ts';

const EVERY_MS = 2000;

/** Prints how far some work is, until it is disposed of. */
export class Progress implements Disposable {
  done = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(total: number, did: string, things: string) {
    this.timer = setInterval(
      () => console.log(`${did} ${grouped(this.done)} of ${grouped(total)} ${things}…`),
      EVERY_MS,
    );
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
  }
}
