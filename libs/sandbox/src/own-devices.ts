import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
// Other file systems may forbid devices, and in the data folder they would trip up backups.
const FOLDER = '/dev/muster';

function copyDevices(): string[] {
  try {
    fs.mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
    const missing = DEVICES.filter((name) => !fs.existsSync(`${FOLDER}/${name}`));
    if (missing.length) spawnSync('cp', ['-a', ...missing.map((name) => `/dev/${name}`), FOLDER]);
    for (const name of DEVICES) fs.chmodSync(`${FOLDER}/${name}`, 0o666);
    return DEVICES;
  } catch {
    // In some containers not even root may make a device.
    return [];
  }
}

/**
 * For a command that has root's id. As their owner it could change the modes of the host's /dev/null and of files
 * in /proc without any capability, so it gets copies of the devices and a read-only /proc.
 */
export const mountsForRoot = (): string[] => [
  ...['--remount-ro', '/proc'],
  ...copyDevices().flatMap((name) => ['--dev-bind', `${FOLDER}/${name}`, `/dev/${name}`]),
];
