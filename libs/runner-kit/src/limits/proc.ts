import fs from 'node:fs';

/** A process may end at any moment, and some of its files are closed even to the runner. */
export function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Empty if it cannot be read. */
export const readProc = (path: string): string => unlessGone(() => fs.readFileSync(`/proc/${path}`, 'utf8')) ?? '';

export const listProc = (path: string): string[] => unlessGone(() => fs.readdirSync(`/proc/${path}`)) ?? [];

/** The first number of a line such as `Threads: 3`. */
export function numberIn(text: string, name: string): number | undefined {
  const at = text.indexOf(`\n${name}:`);
  return at < 0 ? undefined : Number.parseInt(text.slice(at + name.length + 2), 10);
}

/** The sum of lines such as `RssAnon: 120 kB`. */
export const bytesIn = (text: string, ...names: string[]): number =>
  names.reduce((sum, name) => sum + 1024 * (numberIn(text, name) ?? 0), 0);

export interface Stat {
  state: string;
  parent: number;
  session: number;
  flags: number;
}

/** `task` is a process's id, or `PID/task/TID`. */
export function statOf(task: number | string): Stat {
  const text = readProc(`${task}/stat`);
  // The name comes first, and may hold anything.
  const [state = '', parent, , session, , , flags] = text.slice(text.lastIndexOf(')') + 2).split(' ', 7);
  return { state, parent: Number(parent), session: Number(session), flags: Number(flags) };
}
