import fs from 'node:fs';
import { join } from 'node:path';

/** What a kubelet would give a pod of its own, with `hostUsers: false`. */
const MAPPED_IDS = '0:1048576:65536';

function environmentOf({ env = [] }, secretOf) {
  const values = {};
  for (const { name, value, valueFrom } of env)
    values[name] = valueFrom
      ? secretOf(valueFrom.secretKeyRef.name, valueFrom.secretKeyRef.key)
      : value.replace(/\$\((\w+)\)/g, (reference, earlier) => values[earlier] ?? reference);
  return values;
}

function makeVolume({ name, emptyDir }, folder) {
  if (!emptyDir) throw new Error(`The volume ${name} is of a kind that this test cannot make.`);
  fs.mkdirSync(folder, { recursive: true });
  fs.chmodSync(folder, 0o777);
}

/** The arguments of `podman run` for a pod of one container. Its volumes are made under `folder`. */
export function podmanOptions(spec, folder, secretOf) {
  const [container] = spec.containers;
  const security = { ...spec.securityContext, ...container.securityContext };
  for (const volume of spec.volumes) makeVolume(volume, join(folder, volume.name));
  return [
    `--user=${security.runAsUser}:${security.runAsGroup}`,
    spec.shareProcessNamespace && '--init',
    spec.hostUsers === false && [`--uidmap=${MAPPED_IDS}`, `--gidmap=${MAPPED_IDS}`],
    security.readOnlyRootFilesystem && ['--read-only', '--read-only-tmpfs=false'],
    security.allowPrivilegeEscalation === false && '--security-opt=no-new-privileges',
    security.procMount === 'Unmasked' && '--security-opt=unmask=ALL',
    security.seccompProfile.type === 'Unconfined' && '--security-opt=seccomp=unconfined',
    security.appArmorProfile?.type === 'Unconfined' && '--security-opt=apparmor=unconfined',
    security.capabilities.drop.map((name) => `--cap-drop=${name}`),
    container.volumeMounts.map(({ name, mountPath }) => `--volume=${join(folder, name)}:${mountPath}`),
    Object.entries(environmentOf(container, secretOf)).map(([name, value]) => `--env=${name}=${value}`),
    container.image,
    container.args,
  ]
    .flat()
    .filter(Boolean);
}
