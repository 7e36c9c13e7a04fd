import { serviceSpec } from '../../apps/cli/src/launcher/services.ts';
import { readersIn, settingsIn } from './documented-settings.ts';

/** The launcher works these out, from its options or from the servers and programs that it has found. */
const WORKED_OUT =
  /^MUSTER_(\w+_URL(?<!S3_URL)|REDIS_PASSWORD|(OLD_)?SECRET_KEY|(DATA|CACHE)_DIR|BWRAP|HOST|PORT|(HEALTH|SHARE)_\w+)$/;

test('`muster up` passes every documented setting to the services that read it', () => {
  const settings = settingsIn('docs/reference/configuration.md', readersIn).filter(
    ({ name }) => !WORKED_OUT.test(name),
  );
  expect(settings.length).toBeGreaterThan(25);
  const before = process.env;
  using _environment = { [Symbol.dispose]: () => Object.assign(process, { env: before }) };
  process.env = { ...before, ...Object.fromEntries(settings.map(({ name }) => [name, '1'])) };
  const missing = settings.flatMap(({ name, readers }) =>
    readers
      .filter((service) => !serviceSpec(service, {}).options.env[name])
      .map((service) => `${name} does not reach ${service}`),
  );
  expect(missing).toEqual([]);
});
