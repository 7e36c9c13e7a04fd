/** Lets only so many things run at once. A slot that comes free goes to the user who has fewest, and equals take turns. */
export class Slots {
  /** Each user's own waiters are in order, and the user who was served last is last. */
  private readonly waiting = new Map<string, Set<() => void>>();
  private readonly held = new Map<string, number>();

  private free: number;

  constructor(private readonly size: number) {
    this.free = size;
  }

  /** From 0 to 1. */
  get use(): number {
    return 1 - this.free / this.size;
  }

  /** Undefined if none is free now. */
  tryTake(userId: string): Disposable | undefined {
    if (this.free === 0) return undefined;
    this.count(userId, 1);
    return { [Symbol.dispose]: () => this.give(userId) };
  }

  /** Undefined if the signal fires first. */
  async take(userId: string, signal: AbortSignal): Promise<Disposable | undefined> {
    if (signal.aborted) return undefined;
    return (
      this.tryTake(userId) ??
      new Promise((resolve) => {
        const own = this.waiting.get(userId) ?? new Set();
        const end = (): void => {
          own.delete(end);
          if (!own.size || !signal.aborted) this.waiting.delete(userId);
          if (own.size) this.waiting.set(userId, own);
          signal.removeEventListener('abort', end);
          resolve(signal.aborted ? undefined : this.tryTake(userId));
        };
        this.waiting.set(userId, own.add(end));
        signal.addEventListener('abort', end);
      })
    );
  }

  private give(userId: string): void {
    this.count(userId, -1);
    const [next] = [...this.waiting].sort(([a], [b]) => this.heldBy(a) - this.heldBy(b));
    next?.[1].values().next().value?.();
  }

  private heldBy(userId: string): number {
    return this.held.get(userId) ?? 0;
  }

  private count(userId: string, more: number): void {
    this.free -= more;
    this.held.set(userId, this.heldBy(userId) + more);
    if (!this.heldBy(userId)) this.held.delete(userId);
  }
}
