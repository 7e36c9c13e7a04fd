import { call, openSession } from '@muster/testkit';

export const program = (input) => call('run_code', { input });

export const sessionOf = (stack, sources, options) => openSession(stack, sources.map(program), options);

/** Runs a turn, and returns the results of its programs without those of their calls. */
export const outcomes = async (s) => (await s.results()).filter(({ parentId }) => !parentId);
