/** Tells the processes that cache a part of a bucket that this part has changed. */
export interface Notices {
  /** Whatever this process sends afterwards arrives after it. It never fails. */
  announce(id: string): Promise<void>;
  /** Without an id, notices may have been missed. */
  listen(onChange: (id?: string) => void): void;
}
