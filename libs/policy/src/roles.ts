import type { AgentRole, RoleFields } from '@muster/contracts';
import { commonTools, DEFAULT_ROLE, type RoleTerms, stricterMode } from '@muster/contracts';

const LOOKING = [
  ...['read_file', 'list_dir', 'grep', 'find_files', 'search_code', 'git', 'ocr', 'search_knowledge', 'recall_memory'],
  ...['diagnostics', 'find_symbol', 'go_to_definition', 'find_references', 'editor_context', 'web_fetch'],
  ...['ask_user', 'update_plan', 'get_now', 'calculate', 'search_history', 'replace_context', 'skill', 'run_code'],
];
const WRITING = ['write_file', 'edit_file'];
const RUNNING = ['bash', 'process', 'run_script', 'run_package_script', 'browser'];

export const PLAIN_ROLE: Omit<RoleFields, 'prompt' | 'description'> = {
  model: null,
  tools: null,
  mode: null,
  reviews: false,
};

const DEFINITIONS: Record<string, Partial<RoleFields> & Pick<RoleFields, 'prompt' | 'description'>> = {
  [DEFAULT_ROLE]: {
    description: 'Does whatever is asked, with every tool',
    prompt:
      'Do what was asked, completely, and check it. You must not do more than that, weaken a test to make it pass, or commit unless you were asked to.',
  },
  planner: {
    description: 'Studies the task and writes a plan',
    prompt:
      'Read what the task touches, and then write a plan: the steps in order, the files that each changes, how to tell that it is done, and the risks. You must not change a file or carry out any step.',
    tools: LOOKING,
    mode: 'read_only',
  },
  implementer: {
    description: 'Carries out a plan or a clear task',
    prompt:
      'Carry out the plan or the task that you are given, and run what shows that it works. Where the plan is wrong, say so. You must not redesign it, widen its scope, or commit.',
    tools: [...LOOKING, ...WRITING, ...RUNNING, 'move_file', 'delete_file', 'rename_symbol'],
  },
  reviewer: {
    description: 'Finds what is wrong with a piece of work',
    prompt:
      'Read the work itself, and not only what its author says of it. Report each real defect with its file and line, the worst first, and say plainly if you found none. You must not change any file, or ask for changes that are only a matter of taste.',
    tools: LOOKING,
    mode: 'read_only',
    reviews: true,
  },
  tester: {
    description: 'Writes and runs tests',
    prompt:
      'Write tests of what the code promises, edge cases included. Run them, and report what passed and what failed. You must not change the code under test, or weaken or skip a test to make it pass.',
    tools: [...LOOKING, ...WRITING, ...RUNNING],
  },
  debugger: {
    description: 'Finds the cause of a fault, and fixes that',
    prompt:
      'Reproduce the fault, find its cause from evidence, make the smallest fix, and show that the fault is gone. You must not hide a symptom, refactor along the way, or leave your probes in the code.',
    tools: [...LOOKING, ...WRITING, ...RUNNING],
  },
  'file-organiser': {
    description: 'Sorts and renames files',
    prompt:
      'Put files in order by moving and renaming them, and list each move. Name the references that a move breaks. You must not delete a file, overwrite one, or change what is in it.',
    tools: [...LOOKING, 'move_file'],
  },
  'data-analyst': {
    description: 'Answers questions from data',
    prompt:
      'Compute each answer from the data with a script. Say how many rows you used, what you left out and why. Put results in new files. You must not change the source data, or give a figure that you did not compute.',
    tools: [...LOOKING, ...RUNNING, 'write_file', 'write_version', 'present_artifact'],
  },
  'document-reader': {
    description: 'Answers from documents, with their sources',
    prompt:
      'Answer from the documents, and name the file and the place for each claim. Say what they do not cover. You must not change any file, or fill a gap with a guess.',
    tools: LOOKING,
    mode: 'read_only',
  },
  'report-writer': {
    description: 'Writes reports as new versions',
    prompt:
      'Write the report from the material that you are given, with its conclusion first, and save it with write_version. You must not change or replace any file, or state what the material does not show.',
    tools: [...LOOKING, 'write_version', 'present_artifact'],
  },
};

export const BUILT_IN_ROLES: readonly AgentRole[] = Object.entries(DEFINITIONS).map(([name, fields]) => ({
  name,
  ...PLAIN_ROLE,
  ...fields,
  origin: 'built_in',
}));

/** The system prompt says all that the default role does. */
export const roleTermsOf = ({ name, prompt, tools, mode, origin }: AgentRole): RoleTerms | undefined =>
  name === DEFAULT_ROLE && origin === 'built_in' ? undefined : { name, prompt, tools, mode };

/** An agent cannot have another do what it may not do itself. */
export function narrowRole(role: RoleTerms | undefined, above: RoleTerms | undefined): RoleTerms | undefined {
  if (!above) return role;
  const { name = DEFAULT_ROLE, prompt = '', tools = null, mode } = role ?? {};
  return {
    name,
    prompt,
    tools: commonTools(tools, above.tools),
    mode: mode ? stricterMode(mode, above.mode) : above.mode,
  };
}
