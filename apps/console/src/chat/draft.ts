import { Experiment } from '@muster/api';
import { ApiError } from '@muster/client';
import { z } from 'zod';
import { hasCode } from '../api/cache.ts';
import { newKey } from '../api/create-once.ts';
import { useMe } from '../api/me.ts';
import { persistedStore } from '../persisted.ts';
import type { Store } from '../store.ts';
import { t } from '../words/t.ts';
import type { FlowChoice } from './agents/flow-menu.tsx';
import { DraftFiles, type Upload } from './draft-files.ts';

const Text = z.string().catch('');
const StoredFlow = z
  .object({
    plan: z.union([z.boolean(), z.object({ review: z.boolean() })]),
    pipeline: z.array(z.string()),
    experiment: Experiment,
  })
  .partial()
  .catch({});

/** `sessionId` is set if a child asks. */
const OpenQuestion = z.object({ approvalId: z.string(), sessionId: z.string().optional() });
export type OpenQuestion = z.infer<typeof OpenQuestion>;
const TriedQuestion = OpenQuestion.nullable().catch(null);

/** One try to send a draft. */
export interface Sending {
  text: string;
  flow: FlowChoice;
  idempotencyKey: string;
  upload: Upload;
}

/** A message that has not been sent, with all that goes with it. The browser keeps it until the server has taken it. */
export class Draft {
  readonly text: Store<string>;
  readonly flow: Store<FlowChoice>;
  readonly files: DraftFiles;
  /** Set from the first try until the message is known to have arrived, or is given up. */
  readonly key: Store<string>;
  /** The question that those tries were to answer. */
  readonly question: Store<OpenQuestion | null>;

  constructor(userId: string, name: string) {
    this.text = persistedStore(`${userId} draft ${name}`, Text);
    this.flow = persistedStore<FlowChoice>(`${userId} draft flow ${name}`, StoredFlow);
    this.key = persistedStore(`${userId} draft key ${name}`, Text);
    this.question = persistedStore(`${userId} draft question ${name}`, TriedQuestion);
    this.files = new DraftFiles(userId, name, () => this.key.get() !== '');
  }

  write(text: string): void {
    this.text.set(text);
    if (!text && !this.files.list.get().length) this.forgetTries();
  }

  /** As a paragraph of its own, after what is there. */
  append(text: string): void {
    this.text.set([this.text.get().trimEnd(), text].filter(Boolean).join('\n\n'));
  }

  /** The next try is a new message. */
  forgetTries(): void {
    this.key.set('');
    this.question.set(null);
  }

  /** What was typed meanwhile stays. */
  dropText(sent: string): void {
    if (this.text.get().startsWith(sent)) this.text.set(this.text.get().slice(sent.length));
  }

  async sendWith(send: (sending: Sending) => Promise<void>): Promise<void> {
    const text = this.text.get();
    const flow = this.flow.get();
    const isFirstTry = !this.key.get();
    const idempotencyKey = this.key.get() || newKey();
    this.key.set(idempotencyKey);
    try {
      await this.files.sendWith((upload) => send({ text, flow, idempotencyKey, upload }));
    } catch (error) {
      // The refusal of a later try says nothing of the first.
      if (isFirstTry && error instanceof ApiError && error.problem.status < 500) this.forgetTries();
      if (!hasCode(error, 'idempotency_conflict')) throw error;
      this.forgetTries();
      throw new Error(
        t(
          'Not sent, because an earlier version of this message may have arrived. Look, and send it again if you mean to.',
        ),
      );
    }
    this.dropText(text);
    if (this.flow.get() === flow) this.flow.set({});
    this.forgetTries();
  }

  moveTo(other: Draft): void {
    other.append(this.text.get());
    other.flow.set(this.flow.get());
    other.files.list.set([...other.files.list.get(), ...this.files.list.get()]);
    this.text.set('');
    this.flow.set({});
    this.files.list.set([]);
  }
}

/** `name` is a session's id, or `new`. Its parts are the same stores wherever it is asked for. */
export const useDraft = (name: string): Draft => new Draft(useMe().id, name);
