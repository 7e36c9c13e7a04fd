import fs from 'node:fs';
import { join } from 'node:path';

/** Writes a configuration that keeps all state in `folder` and uses no cgroup. Returns the variables that name it. */
export function configurePodman(folder, imageStores = []) {
  const at = (name) => JSON.stringify(join(folder, name));
  const env = {
    CONTAINERS_CONF: join(folder, 'containers.conf'),
    CONTAINERS_STORAGE_CONF: join(folder, 'storage.conf'),
    TMPDIR: join(folder, 'tmp'),
  };
  fs.mkdirSync(env.TMPDIR, { recursive: true });
  fs.writeFileSync(
    env.CONTAINERS_CONF,
    `[containers]
cgroups = "disabled"
cgroupns = "host"
pids_limit = 0
default_ulimits = []
log_driver = "k8s-file"
[network]
network_backend = "netavark"
network_config_dir = ${at('networks')}
[engine]
runtime = "crun"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = ${at('libpod')}
image_copy_tmp_dir = ${at('tmp')}
`,
  );
  fs.writeFileSync(
    env.CONTAINERS_STORAGE_CONF,
    `[storage]
driver = "overlay"
graphroot = ${at('storage')}
runroot = ${at('run')}
[storage.options]
additionalimagestores = ${JSON.stringify(imageStores)}
`,
  );
  return env;
}
