// Loaded into each service that the launcher starts, to give it an empty data folder in place of the launcher's.
import fs from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

const service = /apps\/(?!cli)([\w-]+)\/dist\/main\.js$/.exec(process.argv[1] ?? '')?.[1];
if (service && isMainThread)
  process.env.MUSTER_DATA_DIR = fs.mkdtempSync(join(new URL(import.meta.url).searchParams.get('in'), `${service}-`));
