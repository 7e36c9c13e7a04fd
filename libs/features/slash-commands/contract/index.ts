import { Id, pageOf, route, SlashCommand } from '@muster/contracts';
import { z } from 'zod';

export const slashCommandRoutes = {
  listSlashCommands: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/slash-commands',
    summary: 'List the commands that a message can begin with, all on one page',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    query: z.object({
      sessionId: Id.optional().meta({ description: "As for the caller's next turn in this session" }),
    }),
    response: pageOf(SlashCommand),
  }),
};
