import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import type { Role } from '../values.ts';

export type Right = 'read' | 'write' | 'manage';

/** Who may call a route. */
export type Access =
  | { kind: 'public' }
  | { kind: 'role'; atLeast: Role }
  /** The user that `{id}` names, or an admin. */
  | { kind: 'self' }
  /** Whoever has this right to the resource that `{id}` names. */
  | { kind: 'workspace' | 'session' | 'turn' | 'approval'; right: Right };

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  summary: string;
  access: Access;
  status: 200 | 201 | 202 | 204;
  query?: z.ZodObject;
  body?: z.ZodType;
  response?: z.ZodType;
  /** The body or the response is not (or not only) JSON. */
  raw?: 'upload' | 'download' | 'events';
  /** It creates something, and honours `Idempotency-Key`. */
  creates?: true;
}

export const route = <const Definition extends Route>(definition: Definition): Definition => definition;

export const anyone = { kind: 'public' } as const;
export const signedIn = { kind: 'role', atLeast: 'viewer' } as const;
export const members = { kind: 'role', atLeast: 'member' } as const;
export const admins = { kind: 'role', atLeast: 'admin' } as const;

type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;
export type ParamsOf<R extends Route> = Record<ParamNames<R['path']>, string>;
export type ResponseOf<R extends Route> = R extends { response: z.ZodType } ? z.output<R['response']> : undefined;

export const paramNames = (definition: Route): string[] =>
  definition.path
    .split('/')
    .filter((part) => part.startsWith('{'))
    .map((part) => part.slice(1, -1));

export const pageQuery = <Cursor extends z.ZodType>(cursor: Cursor) =>
  z.object({ limit: z.coerce.number().int().min(1).max(LIMITS.pageItems).default(100), cursor: cursor.optional() });

const NOT_A_CURSOR = "must be an earlier page's nextCursor";
export const PageQuery = pageQuery(z.uuid(NOT_A_CURSOR));

export interface PageRequest<Cursor = string> {
  limit: number;
  cursor?: Cursor | undefined;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });
