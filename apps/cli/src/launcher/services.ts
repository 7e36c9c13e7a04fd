import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { ServiceName } from '@muster/api';
import { cacheFolder } from '@muster/installer';
import { PROXY_VARIABLES } from '@muster/outbound';
import type { LogFile } from './log-file.ts';
import { withParentDeathSignal } from './parent-death.ts';
import { serviceEntry } from './service-entry.ts';
import type { ProcessSpec } from './supervisor.ts';

const FOR_ALL =
  /^(PATH|LANG|TZ|TMPDIR|NODE_(OPTIONS|EXTRA_CA_CERTS|COMPILE_CACHE)|MUSTER_(LOG_LEVEL|PROXY_CHECKS_ADDRESSES)|OTEL_\w+)$/;

/** A tool-runner stores its working copies after it has drained, and gives up by itself after 120 s. */
const HAND_OVER_MS = 125_000;

/** Which of the launcher's own variables each service also gets. */
const INHERITED: Partial<Record<ServiceName, RegExp>> = {
  gateway: /^(MUSTER_(ADMIN_TOKEN|TRUSTED_PROXIES|PREVIEW_DOMAIN|DRAIN_SECONDS|ALLOWED_PRIVATE_HOSTS))$/,
  scheduler: /^MUSTER_ALLOWED_PRIVATE_HOSTS$/,
  // A provider's apiKeyEnv may name any variable but Muster's own.
  'agent-worker': /^(?!MUSTER_)|^MUSTER_(WORKER_SESSIONS|DRAIN_SECONDS|PLUGINS|ALLOWED_PRIVATE_HOSTS)$/,
  // Beside its settings, what git needs to fetch an admin's sources, and micromamba to fetch toolchains.
  'tool-runner':
    /^(MUSTER_(SANDBOX|DRAIN_SECONDS|ALLOWED_PRIVATE_HOSTS|(COPY|SNAPSHOT_FILE|SESSION_MEMORY)_MIB|COMMAND_NICE|EDIT_CHECK_SECONDS|RUNNER_\w+|(LANGUAGE|AGENT|BROWSER)_IDLE_SECONDS|CHROMIUM|TESSERACT_DIR|MCP_\w+)|(CONDA|MAMBA)_?\w+|CURL_CA_BUNDLE|HOME|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM)|SSH_AUTH_SOCK|GIT_SSL_CAINFO|SSL_CERT_(FILE|DIR))$/i,
};

/** Without keys of its own, the bucket is reached with those that the AWS SDK finds. */
function isForBucket(name: string): boolean {
  const { MUSTER_S3_URL, MUSTER_S3_ACCESS_KEY_ID } = process.env;
  if (!MUSTER_S3_URL) return false;
  return name.startsWith('MUSTER_S3_') || (!MUSTER_S3_ACCESS_KEY_ID && name.startsWith('AWS_'));
}

/** Without `log`, the service writes to the launcher's own output. */
export function serviceSpec(
  service: ServiceName,
  settings: Record<string, string | undefined>,
  log: LogFile | undefined,
): ProcessSpec {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      FOR_ALL.test(name) ||
      PROXY_VARIABLES.test(name) ||
      INHERITED[service]?.test(name) ||
      (service !== 'ledger' && isForBucket(name)),
  );
  return {
    name: service,
    // A worker would wait for its calls, whose results no Postgres or runner is left to take.
    ...withParentDeathSignal(service === 'agent-worker' ? 'SIGKILL' : 'SIGTERM', process.execPath, [
      fileURLToPath(serviceEntry(service)),
    ]),
    // The channel carries its "ready", and closes if the launcher dies, which stops a service that has started.
    options: {
      cwd: '/',
      env: {
        ...Object.fromEntries(inherited),
        ...(service === 'tool-runner' && { MUSTER_CACHE_DIR: cacheFolder() }),
        ...settings,
      },
      stdio: ['ignore', log?.fd ?? 'inherit', 'inherit', 'ipc'],
    },
    triesToStart: 1,
    stopWithinMs:
      service === 'tool-runner' && process.env.MUSTER_S3_URL
        ? HAND_OVER_MS
        : (Number(process.env.MUSTER_DRAIN_SECONDS || 10) + 10) * 1000,
    isReady: (child) => once(child, 'message').then(() => true),
    logTail: () => '',
  };
}
