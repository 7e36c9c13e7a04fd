import type { DraftOf, ToolCall, Verdict } from '@muster/contracts';
import type { ActiveTurn, Ruling, TurnState } from '@muster/core';
import { allCalls, findCall } from '@muster/core';
import { OUTSIDE_PERMISSION } from '../contract/values.ts';
import type { ApprovedAhead } from './state.ts';
import { answering } from './state.ts';

// An agent asks for permission, and may then have Muster do that very thing. The person is not asked a second time.

/** What Muster puts before a terminal's command: its folder, and plain variables. */
const PRELUDE = /^(?:(?:cd (?:[\w./:@+-]+|'[^']*') \|\| exit|export \w+=(?:[\w.-]+|''))\n)*/;

const isFor = ({ tool, subject }: ApprovedAhead, { name, arguments: args }: ToolCall): boolean =>
  name === tool && subject === (name === 'bash' ? String(args.command).replace(PRELUDE, '') : args.path);

export function afterDecision(state: TurnState, decided: DraftOf<'approval.decided'>): TurnState {
  const { prompt } = answering.of(state.turn);
  const call = prompt && allCalls(state.turn).find(({ asked }) => asked?.approvalId === decided.approvalId);
  if (!prompt || !call?.asked || call.name !== OUTSIDE_PERMISSION || decided.decision !== 'allow') return state;
  const { judged, verdict } = call.asked;
  const { command } = call.arguments;
  const subjects =
    typeof command === 'string'
      ? [{ tool: 'bash', subject: command }]
      : judged.targets.flatMap(({ use, path }) => (use === 'edit' ? { tool: 'write_file', subject: path } : []));
  const more = subjects.map((one) => ({ ...one, approvalId: decided.approvalId, rule: verdict.rule }));
  return answering.set(state, { prompt: { ...prompt, approved: [...prompt.approved, ...more] } });
}

/** An approval serves one call. */
export function afterUse(state: TurnState, callId: string): TurnState {
  const { prompt } = answering.of(state.turn);
  const call = prompt && findCall(state.turn, callId);
  return prompt && call
    ? answering.set(state, { prompt: { ...prompt, approved: prompt.approved.filter((one) => !isFor(one, call)) } })
    : state;
}

export function approveAhead(turn: ActiveTurn, call: ToolCall, { verdict }: Ruling): Verdict {
  const approved = verdict.effect === 'ask' && answering.of(turn).prompt?.approved.find((one) => isFor(one, call));
  return approved && (verdict.rule === approved.rule || verdict.rule.startsWith('mode:'))
    ? { effect: 'allow', rule: `approval:${approved.approvalId}`, reason: 'A person allowed it.' }
    : verdict;
}
