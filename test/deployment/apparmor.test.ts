import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remedyFor } from '../../libs/sandbox/src/remedy.ts';
import { skipIf } from '../skipping.ts';

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-apparmor-')));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const muster = (...args) => spawnSync(process.execPath, ['bin/muster.js', ...args], { encoding: 'utf8' });

function programAt(...parts) {
  const path = join(scratch, ...parts);
  fs.mkdirSync(join(path, '..'), { recursive: true });
  fs.writeFileSync(path, '');
  return path;
}

test('where AppArmor restricts user namespaces, the remedy is a profile and not the switch for the whole host', () => {
  const sysctl = (name) => (name === 'kernel.apparmor_restrict_unprivileged_userns' ? '1' : undefined);
  const [onHost, inContainer] = [false, true].map((isContainer) =>
    remedyFor('setting up uid map: Permission denied', '/my cache/bwrap', { isContainer, sysctl }),
  );
  expect(onHost).toContain("muster apparmor '/my cache/bwrap' | sudo tee /etc/apparmor.d/muster-bwrap");
  expect(inContainer).toContain('deploy/apparmor/muster-runner');
  expect(onHost + inContainer).not.toContain('sysctl');
});

test('the profile names the file that a link leads to, and nothing that is missing or a pattern', () => {
  const [real, link] = [programAt('my cache', 'bwrap'), join(scratch, 'link')];
  fs.symlinkSync(real, link);
  expect(muster('apparmor', link).stdout).toContain(`profile muster-bwrap "${real}" flags=(unconfined) {\n  userns,`);
  expect([muster('apparmor', programAt('**', 'bwrap')), muster('apparmor', join(scratch, 'none'))]).toMatchObject([
    { status: 1, stdout: '', stderr: expect.stringContaining('as a pattern') },
    { status: 1, stdout: '', stderr: expect.stringContaining('There is no') },
  ]);
});

const parser = (args, input) => spawnSync('apparmor_parser', args, { input, encoding: 'utf8' });
const hasParser = Number(/version (\d+)/.exec(parser(['--version']).stdout ?? '')?.[1]) >= 4;

skipIf(!hasParser && 'apparmor_parser 4 is not on PATH', test)('both profiles compile', () => {
  const profiles = [
    muster('apparmor', programAt('my cache', 'bwrap')).stdout,
    fs.readFileSync('deploy/apparmor/muster-runner', 'utf8'),
  ];
  for (const profile of profiles)
    expect(parser(['--skip-kernel-load', '--skip-cache'], profile)).toMatchObject({ status: 0 });
});
