import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SERVICES } from '@muster/api';
import { validate } from 'dockerfile-utils';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { skipIf, whyMissing } from '../skipping.ts';
import { COMPOSE } from './compose-project.ts';
import { readersIn, settingsIn } from './documented-settings.ts';

const read = (path) => fs.readFileSync(path, 'utf8');

/** The Compose file and the images decide these. A value that is meant for the host would be wrong in a container. */
const FIXED =
  /^MUSTER_(\w+_URL(?<!(S3|PUBLIC)_URL)|REDIS_PASSWORD|(OLD_)?SECRET_KEY|(DATA|CACHE|TESSERACT)_DIR|BWRAP|CHROMIUM|HOST|(HEALTH_|SHARE_)?PORT)$/;

test('the Dockerfile passes a linter', () => {
  expect(validate(read('Dockerfile')).map(({ message }) => message)).toEqual([]);
});

skipIf(await whyMissing(obtain(COMPOSE)), describe)('the Compose file', () => {
  async function servicesWith(settings) {
    using scratch = fs.mkdtempDisposableSync(join(tmpdir(), 'muster-compose-'));
    const file = join(scratch.path, '.env');
    fs.writeFileSync(
      file,
      Object.entries(settings)
        .map(([name, value]) => `${name}=${value}\n`)
        .join(''),
    );
    const args = ['--file', 'docker-compose.yml', '--env-file', file, 'config', '--format', 'json'];
    return JSON.parse(execFileSync((await obtain(COMPOSE)).path, args, { env: {} })).services;
  }

  test('passes every documented setting to the services that read it', async () => {
    const settings = [
      ...settingsIn('docs/reference/configuration.md', readersIn),
      ...settingsIn('docs/guides/monitoring.md', () => SERVICES),
    ].filter(({ name }) => !FIXED.test(name));
    expect(settings.length).toBeGreaterThan(30);
    const services = await servicesWith(Object.fromEntries(settings.map(({ name }) => [name, 'given'])));
    const missing = settings.flatMap(({ name, readers }) =>
      readers
        .filter((service) => !services[service].environment[name]?.startsWith('given'))
        .map((service) => `${name} does not reach ${service}`),
    );
    expect(missing).toEqual([]);
  });

  test("publishes only the gateway's port, confines only the runner less, and keeps keys from those that need none", async () => {
    const services = await servicesWith({ MUSTER_S3_SECRET_ACCESS_KEY: 'a', MUSTER_ADMIN_TOKEN: 'b' });
    const having = (pick) => Object.keys(services).filter((name) => pick(services[name]));
    expect([
      having(({ ports }) => ports),
      having(({ security_opt }) => security_opt),
      having(({ privileged, cap_add }) => privileged || cap_add),
      having(({ environment }) => environment?.MUSTER_ADMIN_TOKEN),
      having(({ environment }) => environment?.MUSTER_S3_SECRET_ACCESS_KEY),
    ]).toEqual([
      ['gateway'],
      ['tool-runner'],
      [],
      ['gateway'],
      ['agent-worker', 'gateway', 'scheduler', 'tool-runner'],
    ]);
  });
});
