import { Markdown } from '@earendil-works/pi-tui';
import { type AnswerRow, dollars, type FooterRow, type MessageRow, type Row, type Spend } from '@muster/transcript';
import { describeNotice } from '../exec/notices.ts';
import { describeChanges } from '../exec/summary.ts';
import { describeIntent, hasHeading, STOP_REASONS } from '../exec/words.ts';
import { styled } from '../terminal.ts';
import { type Drawing, drawCall } from './draw-call.ts';
import { clean, cleanLine, dim, elapsed, hang, joinFacts, shortCount, wrap, wrapAll } from './text.ts';
import { accent, MARKDOWN_THEME } from './theme.ts';

const LISTED_FILES = 8;
const FOLDED_MESSAGE_CHARS = 2000;

export const newMarkdown = (): Markdown => new Markdown('', 0, 0, MARKDOWN_THEME, undefined, { renderLatex: false });

export function describeCost({
  usd,
  pricedCalls,
  unpricedCalls,
  estimated,
}: Pick<Spend, 'usd' | 'pricedCalls' | 'unpricedCalls' | 'estimated'>): string | undefined {
  if (!pricedCalls) return unpricedCalls ? 'unpriced' : undefined;
  return `${estimated ? '~' : ''}${dollars(usd)}${unpricedCalls ? ' + unpriced' : ''}`;
}

function senderOf({ run, round, from, userId }: MessageRow, drawing: Drawing): string | false {
  if (run) return 'from a schedule';
  if (round) return 'from the pull request';
  return from ? 'from an agent' : userId !== drawing.userId && 'from someone else';
}

function drawMessage(row: MessageRow, drawing: Drawing): string[] {
  const { width, isUnfolded } = drawing;
  const isCut = !isUnfolded && row.text.length > FOLDED_MESSAGE_CHARS;
  const text = isCut ? row.text.slice(0, FOLDED_MESSAGE_CHARS).toWellFormed() : row.text;
  const facts = joinFacts([
    isCut && '… and more (Ctrl-O)',
    senderOf(row, drawing),
    row.isSteer && 'steers the turn',
    row.isRetry && 'tried again',
    ...(row.attachments ?? []).map(({ name }) => cleanLine(name)),
  ]);
  return [
    ...wrap(styled('bold', clean(text)), width, accent('❯ ')),
    ...wrapAll([...(facts ? [dim(facts)] : []), ...describeIntent(row.intent)], width, '  '),
  ];
}

function drawAnswer({ text, reasoning, end }: AnswerRow, { width, isUnfolded }: Drawing, markdown: Markdown): string[] {
  const thoughts =
    isUnfolded && reasoning.trim() ? wrap(styled(['dim', 'italic'], clean(reasoning.trim())), width, '  ') : [];
  markdown.setText(clean(text));
  const lines = text.trim() ? markdown.render(Math.max(width - 2, 2)).map((line) => line.trimEnd()) : [];
  const retry =
    end?.retryAt && end.error ? wrap(styled('yellow', `${clean(end.error.detail)} Trying again.`), width, '  ') : [];
  return [...thoughts, ...hang('● ', lines), ...retry];
}

function drawFooter({ end, ran }: FooterRow, { width }: Drawing): string[] {
  const { status, stopReason, error, changes } = end;
  const facts = joinFacts([
    stopReason ? 'Stopped' : { completed: 'Done', failed: 'Failed', cancelled: 'Stopped' }[status],
    ran && elapsed(ran.ms),
    ran?.spend.input && `${shortCount(ran.spend.input)} in, ${shortCount(ran.spend.output)} out`,
    ran && describeCost(ran.spend),
    error && '/retry',
    changes && '/diff',
    changes && '/undo',
  ]);
  const lines = [
    ...(stopReason ? [styled('yellow', `${STOP_REASONS[stopReason]} To go on: /continue`)] : []),
    ...(error ? [styled('red', clean(error.detail))] : []),
    ...(changes ? describeChanges(changes, LISTED_FILES) : []),
    dim(facts),
  ];
  return wrapAll(lines, width, '  ');
}

/** `markdown` is that of an answer that is being streamed, which keeps the blocks that it has drawn. */
export function drawRow(row: Row, drawing: Drawing, markdown?: Markdown): string[] {
  switch (row.kind) {
    case 'message':
      return drawMessage(row, drawing);
    case 'answer':
      return drawAnswer(row, drawing, markdown ?? newMarkdown());
    case 'call':
      return hasHeading(row) || row.child ? drawCall(row, drawing) : [];
    case 'footer':
      return drawFooter(row, drawing);
    case 'notice':
    case 'memory': {
      const { event } = row;
      const restored =
        event.type === 'changes.restored' &&
        `${event.direction === 'undo' ? 'Undid' : 'Redid'} the changes to ${event.paths.join(', ')}`;
      return wrapAll(restored ? [clean(restored)] : describeNotice(event), drawing.width, '  ');
    }
    default:
      return [];
  }
}
