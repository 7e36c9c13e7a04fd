import type { ParamsOf, Route, User, Workspace } from '@muster/contracts';
import type { SessionView } from '@muster/store';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

type Found<Kind> = Kind extends 'public'
  ? unknown
  : Kind extends 'workspace'
    ? { user: User; workspace: Workspace }
    : Kind extends 'session' | 'turn' | 'approval'
      ? { user: User; view: SessionView }
      : { user: User };

/** A request that has passed its route's access rule and schemas. */
export type Call<R extends Route> = Found<R['access']['kind']> & {
  route: R;
  params: ParamsOf<R>;
  query: Parsed<R['query']>;
  body: Parsed<R['body']>;
  request: FastifyRequest;
  reply: FastifyReply;
};
