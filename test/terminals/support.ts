import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { routes } from '@muster/api';
import { TerminalLink } from '@muster/client/terminal-link';
import { until } from '@muster/testkit';

/** A client of a shell or a process, which keeps all that it is sent. */
export function follow(client, target) {
  const seen = { raw: '', connections: [] };
  const link = new TerminalLink(client, target, {
    onOutput(text, done) {
      seen.raw += text;
      done();
    },
    onConnection: (isUp) => seen.connections.push(isUp),
  });
  const text = (from = 0) => stripVTControlCharacters(seen.raw.slice(from)).replaceAll('\r', '');
  const shows = (pattern, from) =>
    until(`${pattern}`, () => text(from).match(pattern), Number(process.env.WAIT ?? 120)).catch((error) => {
      throw new Error(`${error.message} It shows:\n${text().slice(-2000)}`);
    });
  /** Runs a line, and returns what it printed, once the next prompt is there. */
  async function run(line) {
    const mark = randomUUID().slice(0, 8);
    const from = seen.raw.length;
    link.type(`echo "<"${mark}; ${line}; echo ">"${mark}\r`);
    return (await shows(new RegExp(`<${mark}\n(.*)>${mark}\n.*\\$ $`, 's'), from))[1].trimEnd();
  }
  return { ...target, link, seen, text, shows, run };
}

export async function openShell(s, body = { columns: 500 }) {
  const { id } = await s.client.call(routes.openTerminal, { params: s, body });
  const shell = follow(s.client, { id: s.id, terminalId: id });
  await shell.shows(/\$ $/);
  return shell;
}
