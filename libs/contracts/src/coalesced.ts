/** Does `work` one at a time. A call while it is under way returns at once, and has it done again afterwards. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let isUnderWay = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isUnderWay) return;
    isUnderWay = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isUnderWay = false;
    }
  };
}
