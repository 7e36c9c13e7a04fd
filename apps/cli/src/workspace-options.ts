import type { GitCredential, LanguageServerSetting, WorkspaceSettings } from '@muster/contracts';
import { type Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from './options.ts';
import { decodeText, readFile, readStdin } from './terminal.ts';

export interface WorkspaceOptions {
  gitToken?: string;
  gitUser?: string;
  sshKey?: string;
  hide?: string[];
  showIgnored?: boolean;
  languageServer?: LanguageServerSetting[];
  approvalSeconds?: number;
}

function addLanguageServer(text: string, earlier: LanguageServerSetting[] = []): LanguageServerSetting[] {
  if (text === 'none') return [];
  const [, name, extensions, command] = /^([\w.-]+):([^=]+)=(.+)$/.exec(text.trim()) ?? [];
  if (!name || !extensions || !command)
    throw new InvalidArgumentError('Give LANGUAGE:EXTENSIONS=COMMAND, such as "python:.py,.pyi=pylsp".');
  const dotted = extensions.split(',').map((extension) => extension.trim().replace(/^\*?\.?/, '.'));
  return [...earlier, { name, extensions: dotted, command: command.trim().split(/\s+/) }];
}

export const withWorkspaceOptions = (command: Command): Command =>
  command
    .optionsGroup('A private git source (stored encrypted, and never seen by the sandbox):')
    .option('--git-token <token>', 'for https, or - to read it from standard input')
    .option('--git-user <name>', 'the user that goes with the token, where the host wants one')
    .option('--ssh-key <file>', 'for ssh, a private key without a passphrase')
    .optionsGroup('Its tools:')
    .option(
      '--hide <glob...>',
      'the whole list of paths that file, search and git tools do not show; "none" empties it',
    )
    .option('--show-ignored', 'those tools show what git ignores')
    .option('--no-show-ignored', 'they do not')
    .option(
      '--language-server <setting>',
      'such as "python:.py,.pyi=pylsp"; repeat it to give the whole list; "none" empties it',
      addLanguageServer,
    )
    .option('--approval-seconds <n>', 'how long a turn waits for a person (default: a day)', wholeNumber(30 * 86_400));

async function credentialFrom({ gitToken, gitUser, sshKey }: WorkspaceOptions): Promise<GitCredential | undefined> {
  if (sshKey) return { sshKey: decodeText(readFile(sshKey)) };
  return gitToken ? { token: gitToken === '-' ? await readStdin() : gitToken, username: gitUser } : undefined;
}

export async function workspaceFields(
  options: WorkspaceOptions,
): Promise<Partial<WorkspaceSettings> & { gitCredential?: GitCredential }> {
  return {
    gitCredential: await credentialFrom(options),
    hiddenPaths: String(options.hide) === 'none' ? [] : options.hide,
    showIgnored: options.showIgnored,
    languageServers: options.languageServer,
    approvalSeconds: options.approvalSeconds,
  };
}
