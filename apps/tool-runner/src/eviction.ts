import { Refusal } from '@muster/contracts';
import { capture, type Shell } from '@muster/tools';

const KEPT_FOLDERS = ['secrets', '.secrets', 'credentials', 'certs', 'keys'];

/** Secrets, local settings and state, which no install or build brings back. Within an ignored folder they go with it. */
const KEPT = [
  ...['.env*', '*.env', '.dev.vars*', '.npmrc', '.yarnrc*', '.pypirc', '.netrc'],
  ...['*.pem', '*.key', '*.crt', '*.p12', '*.pfx', '*.jks', '*.keystore', 'id_rsa*', 'id_ed25519*'],
  ...['*.local', '*.local.*', 'local.*', 'local_settings.py', '*.override.*', '*.tfvars', '*.tfstate*'],
  ...['*.json', '*.yaml', '*.yml', '*.toml', '*.ini', '*.cfg', '*.conf', '*.properties', '*config.php'],
  ...['*.sqlite', '*.sqlite3', '*.db'],
  // One that ignores itself is all that keeps its folder's secrets out of the next commit.
  '.gitignore',
];

// A rule on the command line outranks the repository's, so a negated one makes a file no longer ignored.
const RULES = [...KEPT.map((name) => `!${name}`), ...KEPT_FOLDERS.flatMap((name) => [`!${name}/`, `!**/${name}/**`])];

const GIT = 'git -c core.fsmonitor=false --work-tree=.';
const SCRIPT = `[ ! -e .git ] || ${GIT} clean -dfqX ${RULES.map((rule) => `-e '${rule}'`).join(' ')}`;

/** In the sandbox, since the repository's config is the model's to write. Git knows which ignored files it tracks. */
export async function evictIgnored(shell: Shell): Promise<void> {
  const { code, stderr } = await capture(shell, { script: SCRIPT });
  if (code !== 0)
    throw new Refusal(
      'conflict',
      `Ignored files could not be evicted: ${stderr.trim().slice(-500) || 'it took too long'}`,
    );
}
