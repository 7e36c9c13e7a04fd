import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { defaultDataDir } from './data-dir.ts';

export const wholeNumber =
  (max: number) =>
  (text: string): number => {
    const value = Number(text);
    if (!Number.isInteger(value) || value < 1 || value > max)
      throw new InvalidArgumentError(`It must be from 1 to ${max}.`);
    return value;
  };

export const dataDirOption = (description: string): Option =>
  new Option('--data-dir <dir>', description).default(defaultDataDir(), '$MUSTER_DATA_DIR, or ~/.local/share/muster');

/** A command that talks to a server. */
export const clientCommand = (parent: Command, name: string): Command =>
  parent
    .command(name)
    .addOption(new Option('--url <url>', 'the server (default: that of the last `muster login`)').env('MUSTER_URL'))
    .option('--data-dir <dir>', 'without --url, use the server that runs from this folder, as its admin');

export const numberUpTo =
  (max: number) =>
  (text: string): number => {
    if (text.trim() && Number(text) >= 0 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a number from 0 to ${max}.`);
  };

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaList = (typed: string): string[] => typed.split(/[,，]/).flatMap((word) => word.trim() || []);

/** A name alone takes its value from this shell, which keeps it out of the history. */
export function addVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name = text, value = process.env[name]] = /^(.+?)=(.*)$/s.exec(text) ?? [];
  if (value === undefined) throw new InvalidArgumentError('Give NAME=VALUE, or a NAME that is set in this shell.');
  return { ...earlier, [name]: value };
}

export const unlessNone = (list: string[] | undefined): string[] | undefined => (String(list) === 'none' ? [] : list);

export const jsonObject =
  (example: string) =>
  (text: string): Record<string, unknown> => {
    try {
      return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
    } catch {
      throw new InvalidArgumentError(`Give a JSON object, such as ${example}.`);
    }
  };
