import { existsSync, readFileSync } from 'node:fs';
import { quoted } from '@muster/contracts';

const KERNEL_SWITCHES = [
  { name: 'kernel.unprivileged_userns_clone', blocking: '0', working: '1' },
  { name: 'user.max_user_namespaces', blocking: '0', working: '15000' },
];
const PROFILE = '/etc/apparmor.d/muster-bwrap';

export interface Host {
  isContainer: boolean;
  sysctl(name: string): string | undefined;
}

const thisHost = (): Host => ({
  isContainer: ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io'].some(existsSync),
  sysctl(name: string): string | undefined {
    try {
      return readFileSync(`/proc/sys/${name.replaceAll('.', '/')}`, 'utf8').trim();
    } catch {
      return undefined;
    }
  },
});

function remedy(said: string, bubblewrap: string, { isContainer, sysctl }: Host): string {
  if (process.platform !== 'linux') return 'The sandbox needs Linux. Run Muster with `docker compose up` instead.';
  if (/ENOENT|Unknown option/.test(said))
    return 'Install bubblewrap 0.10 or later, e.g. `sudo apt-get install bubblewrap`.';
  if (/execvp/.test(said))
    return 'Install bash and util-linux 2.35 or later, e.g. `sudo apt-get install bash util-linux`.';
  const blocker = KERNEL_SWITCHES.find(({ name, blocking }) => sysctl(name) === blocking);
  if (blocker)
    return `Allow user namespaces, and restart Muster: \`echo ${blocker.name}=${blocker.working} | sudo tee -a /etc/sysctl.d/60-muster.conf && sudo sysctl --system\`.`;
  const needsProfile = sysctl('kernel.apparmor_restrict_unprivileged_userns') === '1';
  if (needsProfile && !isContainer)
    return `Give bubblewrap an AppArmor profile, and restart Muster: \`muster apparmor ${quoted(bubblewrap)} | sudo tee ${PROFILE} && sudo apparmor_parser -r ${PROFILE}\`.`;
  const options =
    "It needs user namespaces. In a container, run as an ordinary user with the tool-runner's security_opt from docker-compose.yml, and under podman from deploy/podman.yml too. For a pod, see docs/guides/kubernetes.md#the-sandbox-in-a-pod.";
  return needsProfile
    ? `${options} This host also needs the AppArmor profile deploy/apparmor/muster-runner: see docs/guides/compose.md#ubuntu.`
    : options;
}

export const remedyFor = (said: string, bubblewrap: string, host = thisHost()): string =>
  `The sandbox does not work here (${said}). ${remedy(said, bubblewrap, host)}`;
