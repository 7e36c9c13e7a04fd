import { type Judged, type LoggedEvent, type RefusedCall, type RuleMatch, targetOf } from '@muster/contracts';

const SHOWN_CHARS = 500;

/** What a call is after, whichever tool it uses for that. */
const aimOf = (tool: string, judged: Judged): string => `${judged.tier} ${targetOf(judged) || tool}`;

export const describeRefusal = ({ tool, target, reason }: RefusedCall, more = ''): string =>
  `${[tool, target].filter(Boolean).join(' ')} was refused${more}. ${reason}`;

/** Reads a log for the calls that were refused, and not done later after all. */
export class Refusals {
  private readonly aims = new Map<string, string>();
  private readonly rulesFor = new Map<string, RuleMatch[] | undefined>();
  private readonly refused = new Map<string, { call: RefusedCall; judged: Judged | undefined }>();

  get standing(): RefusedCall[] {
    return Array.from(this.refused.values(), ({ call }) => call);
  }

  /** The paths that those would have changed. */
  get unwritten(): string[] {
    const targets = [...this.refused.values()].flatMap(({ judged }) => judged?.targets ?? []);
    return targets.flatMap(({ use, resolved }) => (use !== 'read' && resolved) || []);
  }

  take(event: LoggedEvent): void {
    if (event.type === 'approval.requested') this.rulesFor.set(event.callId, event.always);
    if (event.type === 'tool.started') this.aims.set(event.callId, aimOf(event.name, event.judged));
    if (event.type !== 'tool.finished') return;
    const { callId, name: tool, status, judged, verdict, decided, text } = event;
    const aim = judged ? aimOf(tool, judged) : (this.aims.get(callId) ?? tool);
    // Such as a file that it had to read before it might replace it.
    if (status === 'ok') this.refused.delete(aim);
    if (status !== 'denied' && decided?.decision !== 'expired') return;
    const call = {
      callId,
      tool,
      target: judged ? targetOf(judged).slice(0, SHOWN_CHARS) : '',
      reason: ((!decided && verdict?.reason) || text).slice(0, SHOWN_CHARS),
      rule: verdict?.rule,
      always: event.always ?? this.rulesFor.get(callId) ?? [],
    };
    this.refused.set(aim, { call, judged });
  }
}
