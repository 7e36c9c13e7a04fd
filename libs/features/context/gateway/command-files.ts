import type { Db, StoredCopy } from '@muster/db';
import { copyToLookAt } from '@muster/features/sessions/queries';
import type { CommandSource } from '@muster/gateway-kit';
import { invalid, type WorkingCopies } from '@muster/gateway-kit';
import { admitted } from '../rules/admit-instructions.ts';
import { expandCommand } from '../rules/expand-command.ts';
import { type PromptFiles, readPromptFilesRpc } from '../rules/prompt-files.ts';

const NAMED_FILES = 10;

/** The commands in the project's `.claude/commands`. */
export function commandFiles(db: Db, copies: WorkingCopies): CommandSource {
  const read = async (stored: StoredCopy, name?: string): Promise<PromptFiles> =>
    (await copies.poll(stored, readPromptFilesRpc, (copy) => ({ copy, kind: 'command' as const, name }))).reply;
  return {
    kind: 'file',

    async list({ user, workspace, view, policy, isReserved }) {
      const copy = view ?? (await copyToLookAt(db, workspace.id, user.id));
      return admitted(copy ? (await read(copy)).files : [], policy).map(
        ({ name, path, description, argumentHint, problem }) => ({
          name: isReserved(name) ? `project:${name}` : name,
          ...(problem ? { description: '', argumentHint: '', problem } : { description, argumentHint }),
          source: 'file',
          path,
        }),
      );
    },

    async expand({ view, policy }, { name, rest }) {
      const { files, chosen } = await read(view, name);
      const [file] = admitted(files, policy);
      if (!file) return undefined;
      if (!chosen) {
        const meant = files.slice(0, NAMED_FILES).map((one) => `/${one.name} (${one.path})`);
        throw invalid(`text: /${name} could be ${meant.join(' or ')}.`);
      }
      if (file.problem) throw invalid(`text: /${name} is ${file.path}, which cannot be used. ${file.problem}`);
      return expandCommand(chosen.text, rest, admitted(chosen.imports, policy));
    },
  };
}
