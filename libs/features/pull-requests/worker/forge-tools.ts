import { randomBytes } from 'node:crypto';
import { Refusal, type ToolOutput, toolOutput } from '@muster/contracts';
import type { WorkspaceForge } from '@muster/features/workspaces/queries';
import type { ForgeClient, Issue, Pull } from '@muster/forges';
import { type Masker, placeholdersIn } from '@muster/secrets';
import { fitting, type StoreTool, type StoreToolContext, storeTool } from '@muster/worker-kit';
import { commentText, failedCheckTexts, oneLine, reviewText, threadHeading } from '../queries/forge-texts.ts';
import { asData, startOf } from '../rules/data.ts';
import { readIssueSpec, readPullRequestSpec, replyToThreadSpec, reviewPullRequestSpec } from '../tools/forge-specs.ts';

const DESCRIPTION_CHARS = 16_000;
const MOST_CHECKS = 100;

interface Own {
  openForge(): Promise<WorkspaceForge>;
}
type Context = StoreToolContext<Own>;

function headingOf(kind: string, subject: Issue | Pull, masker: Masker, ...facts: string[]): string {
  const { number, title, state, author, labels, url, body } = subject;
  const lines = [
    `# ${kind} ${number} (${state}), by @${author.login}: ${title}`,
    url,
    ...(labels.length ? [`Labels: ${labels.join(', ')}`] : []),
    ...facts,
  ];
  return `${lines.map((line) => oneLine(line, masker)).join('\n')}\n\n${startOf(masker.mask(body), DESCRIPTION_CHARS)}`.trimEnd();
}

/** As many parts from `offset` on as the model's window has room for. */
async function reading(
  { openForge, runners, call }: Context,
  offset: number,
  read: (forge: ForgeClient, masker: Masker) => Promise<string[]>,
): Promise<ToolOutput> {
  using opened = await openForge();
  const parts = (await read(opened.forge, await runners.masker())).slice(offset).map((text) => ({ text }));
  if (!parts.length) throw new Refusal('invalid_request', 'offset: that is past the end.');
  const shown = fitting(parts, call).map(({ text }) => text);
  const left = parts.length - shown.length;
  const more = left ? `\n[${left} more. Go on with offset ${offset + shown.length}.]` : '';
  return toolOutput('ok', asData(shown.join('\n\n'), randomBytes(8).toString('hex')) + more);
}

async function posting(
  { openForge, runners }: Context,
  texts: readonly string[],
  post: (forge: ForgeClient) => Promise<{ url: string }>,
): Promise<ToolOutput> {
  if (placeholdersIn((await runners.masker()).maskAll(texts)).length)
    throw new Refusal(
      'invalid_request',
      'Nothing was posted: the text holds a secret, or what looks like one. Leave that out.',
    );
  using opened = await openForge();
  const { url } = await post(opened.forge);
  return toolOutput('ok', `Posted ${url}`, { url });
}

const readIssue = storeTool(readIssueSpec, ({ number, offset = 0 }, context: Context) =>
  reading(context, offset, async (forge, masker) => [
    headingOf('Issue', await forge.issue(number), masker),
    ...(await forge.comments({ kind: 'issue', number })).map((comment) => `## ${commentText(comment, masker)}`),
  ]),
);

const readPullRequest = storeTool(readPullRequestSpec, ({ number, offset = 0 }, context: Context) =>
  reading(context, offset, async (forge, masker) => {
    const pull = await forge.pull(number);
    const [checks, { reviews, threads }, comments] = await Promise.all([
      forge.checks(pull.head),
      forge.reviews(number),
      forge.comments({ kind: 'pull', number }),
    ]);
    const { branch, into, head, ref, isDraft, isFork } = pull;
    const place = `From ${branch}${isFork ? ' of a fork' : ''} into ${into}, at ${head} (${ref})`;
    const listed = checks.slice(0, MOST_CHECKS).map(({ name, state }) => `- ${oneLine(name, masker)}: ${state}`);
    const failed = checks.filter(({ state }) => state === 'failed');
    return [
      headingOf(isDraft ? 'Draft pull request' : 'Pull request', pull, masker, place),
      [`## Checks: ${checks.length}`, ...listed].join('\n'),
      ...(await failedCheckTexts(forge, failed, masker)),
      ...reviews.map((review) => reviewText(review, masker)),
      ...threads.flatMap((thread) =>
        thread.comments.map(
          (comment, at) => `${at ? '' : `${threadHeading(thread, masker)}\n`}${commentText(comment, masker)}`,
        ),
      ),
      ...comments.map((comment) => `## ${commentText(comment, masker)}`),
    ];
  }),
);

const replyToThread = storeTool(
  replyToThreadSpec,
  ({ issue, pull_request = 0, thread_id: threadId, text }, context: Context) =>
    posting(context, [text], async (forge) => {
      const subject = issue
        ? ({ kind: 'issue', number: issue } as const)
        : ({ kind: 'pull', number: pull_request } as const);
      return forge.post(subject, { key: context.call.id, text, threadId });
    }),
);

const reviewPullRequest = storeTool(reviewPullRequestSpec, ({ number, body, comments = [] }, context: Context) =>
  posting(context, [body, ...comments.flatMap((comment) => [comment.path, comment.body])], async (forge) =>
    forge.review(await forge.pull(number), { key: context.call.id, text: body, comments }),
  ),
);

export const FORGE_TOOLS: readonly StoreTool<Own>[] = [readIssue, readPullRequest, replyToThread, reviewPullRequest];
