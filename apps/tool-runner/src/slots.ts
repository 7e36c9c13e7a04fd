/** Lets only so many things run at once. Others wait, in order. */
export class Slots {
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** Undefined if none is free now. */
  tryTake(): Disposable | undefined {
    if (this.free === 0) return undefined;
    this.free--;
    return { [Symbol.dispose]: () => this.give() };
  }

  /** Undefined if the signal fires first. */
  async take(signal: AbortSignal): Promise<Disposable | undefined> {
    if (signal.aborted) return undefined;
    return (
      this.tryTake() ??
      new Promise((resolve) => {
        const end = (): void => {
          this.waiting.delete(end);
          signal.removeEventListener('abort', end);
          resolve(signal.aborted ? undefined : this.tryTake());
        };
        this.waiting.add(end);
        signal.addEventListener('abort', end);
      })
    );
  }

  private give(): void {
    this.free++;
    this.waiting.values().next().value?.();
  }
}
