import { type SavedFolders, withStoreRetry } from '@muster/blobs';
import { Artifact, messageOf, type ToolResult } from '@muster/contracts';
import type { Claim } from '@muster/db';

/** What a child presents is for the person of its root session, so it is among that one's saved files too. */
export async function withArtifactAtRoot(
  tool: string,
  result: ToolResult,
  { sessionId, ancestors: [rootId] }: Claim,
  saved: SavedFolders,
  halt: AbortSignal,
): Promise<ToolResult> {
  const artifact = tool === 'present_artifact' && Artifact.safeParse(result.structuredContent).data;
  if (!artifact || !rootId) return result;
  try {
    await withStoreRetry(halt, () => saved.share(sessionId, rootId, [artifact.ref]));
    return result;
  } catch (error) {
    return { status: 'error', text: `${artifact.name} was not presented. ${messageOf(error)}` };
  }
}
