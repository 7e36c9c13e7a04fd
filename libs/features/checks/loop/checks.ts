import type { Feature } from '@muster/core';
import { turnSlice } from '@muster/core';
import { checkCall } from '../contract/check-call.ts';

/** They have begun since the turn's last answer. */
const checks = turnSlice('checks', { haveBegun: false });

/** Runs the completion checks that a person wrote for a turn, before it completes. */
export const checksFeature: Feature = {
  reduceTurn(state, { type }) {
    if (type === 'checks.started') return checks.set(state, { haveBegun: true });
    return type === 'model.started' && checks.of(state.turn).haveBegun
      ? checks.set(state, { haveBegun: false })
      : state;
  },

  isPersonsCall: ({ madeBy }) => madeBy === 'checks',

  async turnEnd({ world, turn }) {
    const { run, checks: written = run?.checks ?? [] } = turn.terms;
    if (checks.of(turn).haveBegun || !written.length) return undefined;
    // An experiment compares the files that its runs end with, whoever wrote them.
    const calls = written.map((check) => ({ id: world.newId(), ...checkCall(check, { anyAge: !run }) }));
    return { instead: true, events: [{ type: 'checks.started', turnId: turn.id, calls }] };
  },
};
