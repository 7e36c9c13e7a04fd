import { readFileSync } from 'node:fs';

const KERNEL_SWITCHES = [
  { name: 'kernel.apparmor_restrict_unprivileged_userns', blocking: '1', working: '0' },
  { name: 'kernel.unprivileged_userns_clone', blocking: '0', working: '1' },
  { name: 'user.max_user_namespaces', blocking: '0', working: '15000' },
];

function sysctl(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll('.', '/')}`, 'utf8').trim();
  } catch {
    return undefined;
  }
}

function remedy(said: string): string {
  if (process.platform !== 'linux') return 'The sandbox needs Linux. Run Muster with `docker compose up` instead.';
  if (/ENOENT|Unknown option/.test(said))
    return 'Install bubblewrap 0.10 or later, e.g. `sudo apt-get install bubblewrap`.';
  if (/execvp/.test(said))
    return 'Install bash and util-linux 2.35 or later, e.g. `sudo apt-get install bash util-linux`.';
  const blocker = KERNEL_SWITCHES.find(({ name, blocking }) => sysctl(name) === blocking);
  if (blocker)
    return `Allow user namespaces, and restart Muster: \`echo ${blocker.name}=${blocker.working} | sudo tee -a /etc/sysctl.d/60-muster.conf && sudo sysctl --system\`.`;
  return "It needs user namespaces. In a container, run as an ordinary user with the tool-runner's security_opt from docker-compose.yml.";
}

export const remedyFor = (said: string): string => `The sandbox does not work here (${said}). ${remedy(said)}`;
