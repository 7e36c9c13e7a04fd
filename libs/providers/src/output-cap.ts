import type { ModelRequest } from '@muster/agent';
import type { Profile } from '@muster/models';
import { z } from 'zod';
import type { Fields } from './dialect.ts';

const LIMITS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'num_predict'];

/** A provider's extraBody may lower a budget's cap or send it under another name, but neither raise it nor take it out. */
export function extrasWithin(extras: Fields, cap: number): Fields {
  const namesAnother = LIMITS.some((name) => typeof extras[name] === 'number');
  const entries = Object.entries(extras).flatMap(([name, value]): [string, unknown][] => {
    const options = name === 'options' && z.looseObject({}).safeParse(value).data;
    if (options) return [[name, extrasWithin(options, cap)]];
    if (!LIMITS.includes(name)) return [[name, value]];
    if (typeof value === 'number') return [[name, value > 0 ? Math.min(value, cap) : cap]];
    return value === null && namesAnother ? [[name, null]] : [];
  });
  return Object.fromEntries(entries);
}

/** A budget's cap is always sent. The room in the window only lowers what would be. */
export function limitedFor({ outputCap, answerRoom }: ModelRequest, profile: Profile): Profile {
  const outputLimit = outputCap ?? profile.outputLimit;
  if (!answerRoom) return { ...profile, outputLimit };
  return {
    ...profile,
    outputLimit: outputLimit && Math.min(outputLimit, answerRoom),
    maxOutputTokens: Math.min(profile.maxOutputTokens ?? answerRoom, answerRoom),
  };
}
