import { execFile } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import { codeOf, messageOf, Refusal, type Source } from '@muster/contracts';
import { isPublicAddress, parseGitRemote } from '@muster/policy';

type GitSource = Extract<Source, { kind: 'git' }>;

const CHECK_MS = 20_000;
const CLONE_MS = 10 * 60_000;
const COMMIT_ID = /^[0-9a-f]{7,64}$/;

interface Access {
  options: string[];
  env: NodeJS.ProcessEnv;
}

const refusal = (detail: string): Refusal => new Refusal('invalid_source', `source.url: ${detail}`);

/** An admin's source is fetched as the operator would fetch it, with the host's git settings and keys. */
const operatorAccess = (): Access => ({
  options: [],
  env: { ...process.env, GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' },
});

/** A member's source gets none of the host's credentials, and only the address that was checked. */
async function memberAccess(url: string, allowedHosts: readonly string[]): Promise<Access> {
  const remote = parseGitRemote(url);
  if (!remote) throw refusal('must be an https or ssh address.');
  const { host, port } = remote;
  const addresses = await lookup(host, { all: true, order: 'ipv4first' }).catch(() => []);
  const address = addresses[0]?.address;
  if (!address) throw refusal(`${host} was not found.`);
  if (!allowedHosts.includes(host) && !addresses.every((found) => isPublicAddress(found.address))) {
    throw refusal(`${host} is a private address. An admin can list it in MUSTER_ALLOWED_PRIVATE_HOSTS.`);
  }
  const sshOptions = [
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    'IdentityFile=/dev/null',
    'IdentityAgent=none',
    `HostName=${address}`,
    `HostKeyAlias=${host}`,
  ];
  const pinned = `${host}:${port}:${isIPv6(address) ? `[${address}]` : address}`;
  return {
    options: ['-c', 'http.followRedirects=false', '-c', `http.curloptResolve=${pinned}`],
    env: {
      PATH: process.env.PATH,
      GIT_SSL_CAINFO: process.env.GIT_SSL_CAINFO,
      HOME: '/nonexistent',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ALLOW_PROTOCOL: remote.protocol,
      GIT_SSH_COMMAND: `ssh -F /dev/null ${sshOptions.map((option) => `-o ${option}`).join(' ')}`,
    },
  };
}

async function git({ options, env }: Access, args: string[], timeout: number): Promise<string> {
  try {
    const settings = { cwd: '/', env: { ...env, GIT_TERMINAL_PROMPT: '0' }, timeout };
    return (await promisify(execFile)('git', [...options, ...args], settings)).stdout.trim();
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('unavailable', 'git is not installed where the tool-runner runs.');
    const said = messageOf(error).split('\n').slice(1).join(' ').trim().slice(0, 500);
    throw refusal(`git could not read it (${said || `no answer within ${timeout / 1000} s`})`);
  }
}

export class GitSources {
  constructor(private readonly allowedHosts: readonly string[]) {}

  async check({ url, ref }: GitSource, trusted: boolean): Promise<void> {
    const found = await git(await this.access(url, trusted), ['ls-remote', '--', url, ref ?? 'HEAD'], CHECK_MS);
    // A commit is not listed, so only the clone can tell whether it is there.
    if (ref && !found && !COMMIT_ID.test(ref))
      throw new Refusal('invalid_source', `source.ref: there is no branch or tag ${ref}.`);
  }

  /** No command has touched the folder yet, so git may still run on it outside the sandbox. */
  async clone({ url, ref }: GitSource, trusted: boolean, folder: string, branch: string): Promise<void> {
    const access = await this.access(url, trusted);
    const inClone = (...args: string[]): Promise<string> => git(access, ['-C', folder, ...args], CLONE_MS);
    await git(access, ['clone', '--quiet', '--no-local', '--', url, folder], CLONE_MS);
    const start = ref ? [await inClone('rev-parse', '--verify', `origin/${ref}`).catch(() => ref)] : [];
    await inClone('checkout', '--quiet', '-b', branch, ...start, '--');
  }

  private async access(url: string, trusted: boolean): Promise<Access> {
    return trusted ? operatorAccess() : memberAccess(url, this.allowedHosts);
  }
}
