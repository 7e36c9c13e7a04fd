import { addressProblem, isAllowedHost, isPublicAddress, parseGitRemote, sessionRight } from '../src/index.ts';

test.each([
  ['author', 'member', 'member', 'private', 'manage'],
  ['author', 'member', 'viewer', 'private', 'read'],
  ['author', 'member', null, 'private', null],
  ['other', 'member', 'owner', 'private', null],
  ['other', 'member', 'owner', 'workspace', 'write'],
  ['other', 'viewer', 'owner', 'workspace', 'read'],
  ['other', 'member', null, 'workspace', null],
  ['other', 'admin', null, 'workspace', 'manage'],
  ['other', 'admin', 'owner', 'private', null],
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

test("one private address among a host's refuses it, unless an admin has listed the host", () => {
  expect(addressProblem('a.example', ['1.2.3.4', '2600::1'], [])).toBeUndefined();
  expect(addressProblem('a.example', ['1.2.3.4', '10.0.0.1'], ['b.example'])).toMatch(/private address/);
  expect(addressProblem('a.example', ['10.0.0.1'], ['a.example'])).toBeUndefined();
  expect(addressProblem('a.example', [], ['a.example'])).toMatch(/not found/);
});

test('a listed host means that name, or those under it, on the usual ports or its own', () => {
  const isAllowed = (address) =>
    isAllowedHost(['a.example', '*.b.example', 'c.example:8443'], address.split(':')[0], Number(address.split(':')[1]));
  const allowed = ['a.example:443', 'a.example:80', 'x.y.b.example:443', 'c.example:8443'];
  const others = [
    'a.example:22',
    'x.a.example:443',
    'a.example.net:443',
    'b.example:443',
    'xb.example:443',
    'c.example:443',
  ];
  expect([...allowed, ...others].filter(isAllowed)).toEqual(allowed);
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
