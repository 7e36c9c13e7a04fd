/**
 * Does `work` in one of this browser's tabs at a time, until `leaving`. A tab that comes into view takes it over, since
 * a phone suspends the others. A page on plain http has no locks, so there each tab does it while it is in view.
 */
export function inOneTab(name: string, work: (signal: AbortSignal) => Promise<void>, leaving: AbortSignal): void {
  let turn = new AbortController();

  function takeTurn(steal: boolean): void {
    turn.abort();
    const mine = new AbortController();
    turn = mine;
    const signal = AbortSignal.any([mine.signal, leaving]);
    if (!navigator.locks) return void (steal && work(signal));
    // The request is rejected when another tab takes the lock, and in a browser that denies this site its storage.
    navigator.locks
      .request(name, steal ? { steal } : { signal }, () => work(signal))
      .catch((error) => signal.aborted || (error.name === 'AbortError' ? takeTurn(false) : work(signal)));
  }

  function onVisibility(): void {
    if (!document.hidden || !navigator.locks) takeTurn(!document.hidden);
  }

  document.addEventListener('visibilitychange', onVisibility, { signal: leaving });
  takeTurn(!document.hidden);
}
