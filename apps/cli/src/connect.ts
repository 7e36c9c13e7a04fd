import { readFileSync } from 'node:fs';
import { Client } from '@muster/client';
import { z } from 'zod';
import { DataDir } from './data-dir.ts';
import { UserError } from './user-error.ts';

export interface ConnectOptions {
  url?: string;
  dataDir: string;
}

const RunFile = z.object({ url: z.string(), localUrl: z.string() });

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** The server that was named, or else the one that runs from the data folder. */
export function connect({ url: named, dataDir }: ConnectOptions): { client: Client; isLocal: boolean } {
  const folder = new DataDir(dataDir);
  const local = RunFile.safeParse(JSON.parse(readIfThere(folder.runFile) ?? 'null')).data;
  const url = named?.trim().replace(/\/+$/, '') || local?.localUrl;
  if (!url) {
    throw new UserError(
      `No Muster runs from ${folder.root}. Start one with \`npm start\`, or name one with --data-dir or --url.`,
    );
  }
  const parsed = URL.parse(url);
  if (!parsed?.protocol.startsWith('http')) throw new UserError(`${url} is not a URL such as http://127.0.0.1:7420.`);

  // The folder's token goes to the folder's own server and to no other.
  const isOurs = url === local?.url || url === local?.localUrl;
  const token = process.env.MUSTER_TOKEN?.trim() || (isOurs ? readIfThere(folder.adminTokenFile) : undefined);
  if (!token) throw new UserError(`Set MUSTER_TOKEN to your token for ${url}.`);
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new UserError('MUSTER_TOKEN holds characters that no token has. Check what was pasted.');
  return {
    client: new Client(url, token),
    isLocal: isOurs || ['localhost', '127.0.0.1', '[::1]'].includes(parsed.hostname),
  };
}
