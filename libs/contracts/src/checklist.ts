import { z } from 'zod';
import type { ToolCall } from './events.ts';

export const UPDATE_PLAN = 'update_plan';

export const Checklist = z
  .array(z.strictObject({ step: z.string().max(500), status: z.enum(['pending', 'in_progress', 'completed']) }))
  .max(50);
export type Checklist = z.infer<typeof Checklist>;

/** The checklist that a call would set, if it is a valid call of update_plan. */
export const checklistIn = ({ name, arguments: args }: Pick<ToolCall, 'name' | 'arguments'>): Checklist | undefined =>
  name === UPDATE_PLAN ? Checklist.safeParse(args.plan).data : undefined;

export const CHECKLIST_MARKS: Record<Checklist[number]['status'], string> = {
  pending: '[ ]',
  in_progress: '[>]',
  completed: '[x]',
};

export const countDone = (checklist: Checklist): number =>
  checklist.filter(({ status }) => status === 'completed').length;
