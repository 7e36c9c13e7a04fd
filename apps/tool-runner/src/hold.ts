import { RUNNER_HOLD_MS } from '@muster/contracts';

/** The result of `work` if it comes soon; else null, so that the caller can tell a busy runner from a dead one. */
export async function hold<Result>(work: Promise<Result>): Promise<Result | null> {
  let timer: NodeJS.Timeout | undefined;
  const notYet = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, RUNNER_HOLD_MS, null);
  });
  try {
    return await Promise.race([work, notYet]);
  } finally {
    clearTimeout(timer);
  }
}
