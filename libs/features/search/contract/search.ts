import { Id, prose } from '@muster/contracts';
import { z } from 'zod';

export const SEARCH_QUERY_CHARS = 1000;

export const SearchQuery = z.object({
  q: prose(SEARCH_QUERY_CHARS),
  limit: z.coerce.number().int().min(1).max(50).default(10),
  workspaceId: Id.optional(),
});

export const searchOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    items: z.array(item),
    method: z.enum(['keywords', 'exact', 'pgvector']).meta({ description: 'The last two are beside keywords' }),
    problem: z.string().nullable().meta({ description: 'Why keywords had to serve alone' }),
  });
export type Searched<Item> = Omit<z.infer<ReturnType<typeof searchOf>>, 'items'> & { items: Item[] };
