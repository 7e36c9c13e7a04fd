import { isPublicAddress, judge, parseGitRemote, sessionRight } from '../src/index.ts';

test.each([
  ['read_only', 'allow deny deny'],
  ['ask', 'allow ask ask'],
  ['write', 'allow allow ask'],
  ['auto', 'allow allow allow'],
])('mode %s answers a read, a write and a command with %s', (mode, effects) => {
  expect(['read', 'write', 'exec'].map((tier) => judge({ tier, targets: [] }, mode).effect).join(' ')).toBe(effects);
});

test.each([
  [null, 'deny'],
  ['.git', 'deny'],
  ['vendor/.GIT/config', 'deny'],
  ['.github/ci.yml', 'allow'],
  ['.gitignore', 'allow'],
])('a write that leads to %p gets %s, even in mode auto', (resolved, effect) => {
  expect(judge({ tier: 'write', targets: [{ path: 'p', resolved }] }, 'auto').effect).toBe(effect);
});

test.each([
  ['author', 'member', 'member', 'private', 'manage'],
  ['author', 'member', 'viewer', 'private', 'read'],
  ['author', 'member', null, 'private', null],
  ['other', 'member', 'owner', 'private', null],
  ['other', 'member', 'owner', 'workspace', 'write'],
  ['other', 'viewer', 'owner', 'workspace', 'read'],
  ['other', 'member', null, 'workspace', null],
  ['other', 'admin', null, 'private', 'manage'],
])(
  'the %s, a %s who is %p of the workspace, has to a %s session the right %p',
  (userId, role, membership, visibility, right) => {
    expect(sessionRight({ userId, role, membership }, { userId: 'author', visibility })).toBe(right);
  },
);

test('only addresses of the public internet pass the guard', () => {
  const special = ['127.0.0.1', '10.1.2.3', '172.16.0.1', '192.168.0.1', '169.254.1.1', '100.64.0.1', '0.0.0.0'];
  const special6 = ['::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '64:ff9b::a00:1', 'nonsense'];
  expect([...special, ...special6, '1.2.3.4', '2600::1'].filter(isPublicAddress)).toEqual(['1.2.3.4', '2600::1']);
});

test.each([
  ['https://Git.Example.com/a/b.git', { protocol: 'https', host: 'git.example.com', port: '443' }],
  ['ssh://git@example.com:2222/a.git', { protocol: 'ssh', host: 'example.com', port: '2222' }],
  ['git@example.com:a/b.git', { protocol: 'ssh', host: 'example.com', port: '22' }],
  ['https://example.com\\@other.example/a', null],
  ['ssh://-oProxyCommand=x/a', null],
  ['http://example.com/a', null],
  ['ext::sh', null],
  ['/srv/a.git', null],
])('the git source %s is read as %j', (url, remote) => {
  expect(parseGitRemote(url)).toEqual(remote);
});
