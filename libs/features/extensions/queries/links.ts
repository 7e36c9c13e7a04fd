import type { McpListing, McpNews } from '@muster/contracts';
import type { Db } from '@muster/db';
import { NOW, TEAM } from '@muster/db';
import { sql } from 'kysely';
import type { ServerRow } from './servers.ts';

export const linkOf = ({ id, signer }: Pick<ServerRow, 'id' | 'signer'>): { serverId: string; signer: string } => ({
  serverId: id,
  signer: signer ?? TEAM,
});

export async function findListing(db: Db, server: ServerRow): Promise<McpListing | undefined> {
  const row = await db
    .selectFrom('mcpLinks')
    .select('listing')
    .where((eb) => eb.and(linkOf(server)))
    .executeTakeFirst();
  return row?.listing ? JSON.parse(row.listing) : undefined;
}

export async function hasSignIns(db: Db, serverId: string): Promise<boolean> {
  const links = db.selectFrom('mcpLinks').select('signer').where('serverId', '=', serverId);
  return (await links.where('sealedGrant', 'is not', null).limit(1).execute()).length > 0;
}

/** News of a server that has been changed since is dropped, as is that under a sign-in which has ended. */
export async function saveServerState(
  db: Db,
  server: ServerRow,
  { listing, problem, isUnauthorized }: McpNews,
): Promise<void> {
  const condition = !problem ? 'ready' : isUnauthorized ? 'needs_sign_in' : 'failing';
  if (!listing && !problem && server.condition === condition) return;
  const link = linkOf(server);
  const isSame = sql<boolean>`exists (select from mcp_servers where id = ${server.id} and version = ${server.version})`;
  if (link.signer === TEAM)
    await sql`insert into mcp_links (server_id, signer) select ${server.id}, ${TEAM} where ${isSame} on conflict do nothing`.execute(
      db,
    );
  await db
    .updateTable('mcpLinks')
    .set({
      condition,
      ...(problem && { lastError: problem.replaceAll('\0', ''), lastErrorAt: NOW }),
      ...(listing && { listing: JSON.stringify(listing), digest: listing.digest }),
      ...(listing && { toolCount: listing.tools.length, remarks: listing.warnings }),
    })
    .where((eb) => eb.and(link))
    .where(isSame)
    .execute();
}
