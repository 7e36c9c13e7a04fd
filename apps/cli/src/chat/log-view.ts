import type { Markdown } from '@earendil-works/pi-tui';
import type { Row } from '@muster/transcript';
import type { Drawing } from './draw-call.ts';
import { drawRow, newMarkdown } from './draw-row.ts';
import { dim, fitLine, wrapAll } from './text.ts';

/** Of a session that is opened. Drawing and printing all of a long one would keep the person waiting. */
const OPENING_ROWS = 300;

/** What the chat itself says, between the session's rows. */
interface Note {
  kind: 'note';
  texts: readonly string[];
}

/** The conversation as lines. Each row is drawn once, and a key that is typed draws none. */
export class LogView {
  private rows: readonly Row[] = [];
  private firstShown = 0;
  private hasEarlier = false;
  /** By the number of rows above them. */
  private notes = new Map<number, Note[]>();
  private drawn = new WeakMap<Row | Note, string[]>();
  private streaming: { key: string; markdown: Markdown } | undefined;
  private drawnAs = '';
  private lines: string[] | undefined;

  /** `hasEarlier` says that the session has rows before these. */
  show(rows: readonly Row[], hasEarlier: boolean): void {
    if (rows === this.rows) return;
    const [first] = this.rows;
    if (!first) this.firstShown = Math.max(rows.length - OPENING_ROWS, 0);
    else this.shift(rows.findIndex(({ key }) => key === first.key));
    this.hasEarlier = hasEarlier;
    this.rows = rows;
    this.lines = undefined;
  }

  showEarlier(): void {
    this.firstShown = 0;
    this.lines = undefined;
  }

  /** The texts may be styled, so they must be clean already. */
  note(texts: readonly string[]): void {
    const at = this.rows.length;
    this.notes.set(at, [...(this.notes.get(at) ?? []), { kind: 'note', texts }]);
    this.lines = undefined;
  }

  render(drawing: Drawing): string[] {
    const as = JSON.stringify(drawing);
    if (as !== this.drawnAs) {
      this.drawnAs = as;
      this.drawn = new WeakMap();
      this.lines = undefined;
    }
    this.lines ??= this.draw(drawing);
    return this.lines;
  }

  /** Rows that were read for a command, such as /undo, stay out of sight. */
  private shift(added: number): void {
    if (added <= 0) return;
    this.firstShown += added;
    this.notes = new Map([...this.notes].map(([at, notes]) => [at + added, notes]));
  }

  private *entries(): Generator<Row | Note> {
    if (this.firstShown || this.hasEarlier)
      yield { kind: 'note', texts: [dim('… /earlier shows the conversation from its start')] };
    for (let at = this.firstShown; at <= this.rows.length; at++) {
      yield* this.notes.get(at) ?? [];
      const row = this.rows[at];
      if (row) yield row;
    }
  }

  private draw(drawing: Drawing): string[] {
    const lines: string[] = [];
    let followsShortCall = false;
    for (const entry of this.entries()) {
      const own = this.drawn.get(entry) ?? this.drawEntry(entry, drawing);
      if (!own.length) continue;
      if (!(followsShortCall && entry.kind === 'call')) lines.push('');
      followsShortCall = entry.kind === 'call' && own.length === 1;
      for (const line of own) lines.push(line);
    }
    return lines;
  }

  private drawEntry(entry: Row | Note, drawing: Drawing): string[] {
    const lines =
      entry.kind === 'note'
        ? wrapAll(entry.texts, drawing.width, '  ')
        : drawRow(entry, drawing, this.markdownOf(entry));
    const fitted = lines.map((line) => fitLine(line, drawing.width));
    this.drawn.set(entry, fitted);
    return fitted;
  }

  private markdownOf(row: Row): Markdown | undefined {
    if (row.kind !== 'answer' || row.end) return undefined;
    if (this.streaming?.key !== row.key) this.streaming = { key: row.key, markdown: newMarkdown() };
    return this.streaming.markdown;
  }
}
