import { generateKeyPairSync, hash } from 'node:crypto';
import { Masker } from '../src/index.ts';

const masker = new Masker(['stored (key)', 'short', 'placeholder'], (secret) => hash('sha256', secret));
// Put together here, so that no scanner takes them for real ones.
const noise = (length) => 'Ab3dEf6hIj9LmN2pQr5tUv8xYz1'.repeat(5).slice(0, length);

test.each([
  ['', 'stored (key)'],
  ['key: ', `sk-ant-api03-${noise(80)}`],
  ['{"a":"x\\n', `sk-proj-${noise(40)}`],
  ['Bearer ', `ghp_${noise(36)}`],
  ['-', `ghp_${noise(36)}`],
  ['\x1b[32m', `sk-${noise(40)}`],
  ['API_KEY=', 'abcdef1234567890'],
  ['DB_PASSWORD: "', noise(14)],
  ['', `glpat-${noise(20)}`],
  ['', `xoxb-${noise(30)}`],
  ['id=', `AKIA${noise(16).toUpperCase()}`],
  ['aws_secret_access_key = ', noise(40)],
  ['', `AIza${noise(35)}`],
  ['', `eyJ${noise(20)}.eyJ${noise(20)}.${noise(20)}`],
  ['export DB_PASSWORD="', noise(14)],
])('after %j, %s is masked, always alike, and can be put back', (before, secret) => {
  const text = `${before}${secret}" end`;
  const masked = masker.mask(text);
  expect(masked.replace(/\[secret:\w{12}]/, '')).toBe(`${before}" end`);
  expect([masker.mask(masked), masker.restore({ masked }, text)]).toEqual([masked, { masked: text }]);
});

test('a password in an address is masked, and the rest of it is not', () => {
  expect(masker.mask('postgres://app:hunter22@db/x')).toMatch(/^postgres:\/\/app:\[secret:\w+]@db\/x$/);
});

test('a private key is masked line by line, also as read_file numbers it and when it is cut off', () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const shown = masker.mask(key.split('\n').slice(0, 3).join('\n|'));
  expect(shown).toMatch(/^-----BEGIN PRIVATE KEY-----(\n\|\[secret:\w+]){2}$/);
  expect(masker.mask(`a.txt:3:${key.split('\n')[1]}`)).toBe(`a.txt:3:${/\[secret:\w+]/.exec(shown)}`);
  expect(key).toContain(masker.restore(shown, key).replaceAll('|', ''));
});

test('ordinary text is left alone', () => {
  const text = `short; placeholder; sk-fading-circle-container-1; npm_package_devDependencies_typescript; GH_TOKEN=process.env.GH_TOKEN_V2; http://localhost:3000?to=bob@x.example; task-${noise(30)}; sk-learn-compatible-estimators-list; API_KEY=$FROM_ENVIRONMENT_1; API_KEY=readKeyFromFile2(); http://localhost:8080/a@b; ${'a1'.repeat(20)}; "-----BEGIN PRIVATE KEY-----" && aVeryLongFunctionNameForReadingKeys();`;
  expect(masker.mask(text)).toBe(text);
});

test('a placeholder is not restored from a text that does not hold its secret', () => {
  const masked = masker.mask('stored (key)');
  expect(masker.restore(masked, 'another file')).toBe(masked);
});
