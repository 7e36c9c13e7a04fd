import fs from 'node:fs';

const O_CLOEXEC = 0o2000000;

/** Whatever started this process may have left descriptors open in it, and every command would inherit those. */
export function closeInheritedDescriptors(): void {
  for (const name of fs.globSync('*', { cwd: '/proc/self/fdinfo' })) {
    const fd = Number(name);
    try {
      const flags = /^flags:\s*(\d+)/m.exec(fs.readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1];
      if (fd > 2 && flags && !(Number.parseInt(flags, 8) & O_CLOEXEC)) fs.closeSync(fd);
    } catch {
      // It was the listing's own.
    }
  }
}
