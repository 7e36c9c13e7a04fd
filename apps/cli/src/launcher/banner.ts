import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { styleText } from 'node:util';
import { quoted } from '@muster/api';
import { DataDir, defaultDataDir } from '../data-dir.ts';

export interface Started {
  url: string;
  signInLink: string | undefined;
  data: DataDir;
  demo: boolean;
  logFile: string | undefined;
  warnings: string[];
}

export const readyLines = (url: string, signInLink: string | undefined): string[] => [
  '',
  `${styleText('bold', 'Muster is ready')} at ${url}`,
  '',
  ...(signInLink
    ? ['Open this link to sign in as the admin. It works once:', `  ${styleText('cyan', signInLink)}`, '']
    : []),
];

export function printBanner({ url, signInLink, data, demo, logFile, warnings }: Started): void {
  const bin = fileURLToPath(new URL('../../../bin/muster.js', import.meta.url));
  const isDefault = !process.env.MUSTER_DATA_DIR && relative(data.root, new DataDir(defaultDataDir()).root) === '';
  const tryIt = demo
    ? ['muster exec --workspace demo --mode auto "Fix the failing test"']
    : [
        'muster provider add NAME --base-url URL --model ID',
        'cd your-repository && muster exec --mode auto "What you want done"',
      ];
  const lines = [
    ...readyLines(url, signInLink),
    'In another terminal (on this machine, muster signs in as the admin by itself):',
    `  alias muster=${quoted(quoted(bin))}`,
    ...(isDefault ? [] : [`  export MUSTER_DATA_DIR=${quoted(data.root)}`]),
    ...tryIt.map((command) => `  ${command}`),
    '',
    'For the API, use the admin token:',
    `  curl -H "Authorization: Bearer $(cat ${quoted(data.adminTokenFile)})" ${quoted(`${url}/v1/me`)}`,
    '',
    `Data is in ${data.root}${logFile ? `, and the log in ${relative(data.root, logFile)} there` : ''}. Ctrl-C stops Muster.`,
    ...warnings.map((warning) => styleText('yellow', `\nWarning: ${warning}`)),
    '',
  ];
  console.log(lines.join('\n'));
}
