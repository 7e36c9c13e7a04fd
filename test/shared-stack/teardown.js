export default () => globalThis.closeSharedStack();
