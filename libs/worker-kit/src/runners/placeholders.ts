import type { SavedFolders } from '@muster/blobs';
import { APPLY_PATCH, Artifact, patchSections, type Target, type ToolResult } from '@muster/contracts';
import type { PlacedCall } from '@muster/core';
import { type Masker, placeholdersIn } from '@muster/secrets';

const FILE_TOOLS = new Set(['edit_file', 'write_file']);

export interface SecretSources {
  masker(): Promise<Masker>;
  /** Undefined if it cannot be read as text. */
  readText(target: Target): Promise<string | undefined>;
}

type Call = Pick<PlacedCall, 'name' | 'arguments' | 'targets'>;

const refusal = (placeholders: readonly string[], advice: string): { problem: string } => ({
  problem: `Not run: ${placeholders.slice(0, 3).join(', ')} stands for a secret that you are not shown, and would be taken as plain text. ${advice}`,
});

/**
 * A call's arguments as they are to be used. A placeholder goes back only into the file that holds its secret, so no
 * secret is stored for this, and none can be carried elsewhere.
 */
export async function withSecretsRestored(
  { name, arguments: args, targets }: Call,
  sources: SecretSources,
): Promise<{ arguments: Call['arguments'] } | { problem: string }> {
  if (name !== APPLY_PATCH) {
    const restored = await restoreFrom(FILE_TOOLS.has(name) ? targets[0] : undefined, args, sources);
    return 'problem' in restored ? restored : { arguments: restored.value };
  }
  let input = '';
  for (const { path, text } of patchSections(String(args.input))) {
    const restored = await restoreFrom(
      targets.find((target) => target.path === path),
      { text },
      sources,
    );
    if ('problem' in restored) return restored;
    input += restored.value.text;
  }
  return { arguments: { input } };
}

async function restoreFrom<Value extends Call['arguments']>(
  target: Target | undefined,
  given: Value,
  sources: SecretSources,
): Promise<{ value: Value } | { problem: string }> {
  const placeholders = placeholdersIn(given);
  if (!placeholders.length) return { value: given };
  const text = target?.found === 'file' ? await sources.readText(target) : undefined;
  if (text === undefined)
    return refusal(
      placeholders,
      'It works only in edit_file or write_file on the file that holds it. Elsewhere, leave it out, or have the code read the value from its file or variable.',
    );
  const { value, left } = (await sources.masker()).restore(given, text);
  return left.length
    ? refusal(
        left,
        `It is from another file than ${target?.path}, or is a stored credential, which is never put back. Use edit_file, and quote only what is beside it.`,
      )
    : { value };
}

/** An artifact is delivered as it is, also to webhooks, so one that holds a known secret is taken back. */
export async function withoutSecretArtifact(
  { name, sessionId }: { name: string; sessionId: string },
  result: ToolResult,
  saved: SavedFolders,
  masker: Masker,
): Promise<ToolResult> {
  const artifact = name === 'present_artifact' ? Artifact.safeParse(result.structuredContent).data : undefined;
  if (!artifact) return result;
  const file = await saved.open(sessionId, artifact.ref);
  if (file && !(await masker.findsKnownIn(file.setEncoding('utf8')).finally(() => file.destroy()))) return result;
  await saved.remove(sessionId, artifact.ref);
  return {
    status: 'error',
    text: `${artifact.name} was not presented, because it holds a secret. Make a version without it.`,
  };
}
