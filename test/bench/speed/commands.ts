import { repository } from '../../support.ts';
import { median, printTable } from './figures.ts';
import { Muster } from './servers.ts';
import { runTurn } from './turns.ts';

// No two calls are the same, or Muster would stop the turn as one that repeats itself.
const TRUE = { steps: 50, tool: 'bash', args: { command: 'true {n}' }, wanted: 'exit code 0' };

const filesOf = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `packages/p${Math.floor(n / 100)}/f${Math.floor(n / 10) % 10}/file-${n}.js`,
      `export const value = ${n};\n`.repeat(40),
    ]),
  );

export async function commands({ model, folder }) {
  await using muster = await Muster.start(model, folder);
  const rows = [];
  for (const files of [10, 10_000]) {
    const path = repository(muster.stack, { '.gitignore': 'dist\n*.log\n', ...filesOf(files - 1) });
    for (const source of [
      { kind: 'git', url: path },
      { kind: 'folder', path },
    ]) {
      const conversation = await muster.open({ workspaceId: await muster.addWorkspace(source) });
      const { requests } = await runTurn(model, conversation, TRUE);
      const [first, ...later] = requests.slice(1).map(({ askedAt }, at) => askedAt - requests[at].answeredAt);
      rows.push({ files, workspace: source.kind, 'median, ms': median(later), "the copy's first, ms": first });
      conversation.close();
    }
  }
  printTable("A sandboxed `true`, from the model's call to the next request", rows);
}
