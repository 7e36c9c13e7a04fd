/** There is none for the whole: a long answer that keeps arriving is no fault. */
export const TIMEOUTS = { connectMs: 15_000, headersMs: 120_000, idleMs: 300_000 };
