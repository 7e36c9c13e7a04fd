import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import type { Role } from '../values.ts';

export const Right = z.enum(['read', 'write', 'manage']);
export type Right = z.infer<typeof Right>;

export const Scope = z.enum(['read', 'write', 'approve', 'account', 'admin']).meta({
  id: 'Scope',
  description: "Every token has `read`. Without `admin`, an admin's token acts as a member's.",
});
export type Scope = z.infer<typeof Scope>;

/** No page of another site can send this header, so a change that comes without a token must have it. */
export const CSRF_HEADER = 'x-requested-with';

/** Why the gateway closes a WebSocket. */
export const SOCKET_CLOSE = { rightLost: 1008, tryAgain: 1012 } as const;

/** Who may call a route. */
export type Access =
  /** With `signed`, the handler checks a signature of the body. No cookie counts there, so any client may send it. */
  | { kind: 'public'; signed?: true }
  | { kind: 'role'; atLeast: Role }
  /** The user that `{id}` names, or an admin. */
  | { kind: 'self' }
  /** Whoever has this right to the resource that `{id}` names. */
  | { kind: 'workspace' | 'session' | 'turn' | 'approval' | 'schedule'; right: Right };

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  summary: string;
  access: Access;
  status: 101 | 200 | 201 | 202 | 204 | 303 | 405;
  /** What a token needs. By default a GET needs `read`, and a WebSocket and all else `write`. */
  scope?: Scope;
  /** It hands out a way to sign in, and a sign-in has every scope, so a token needs them all. */
  everyScope?: true;
  query?: z.ZodObject;
  body?: z.ZodType;
  response?: z.ZodType;
  /** The body or the response is not (or not only) JSON. A `socket` is a WebSocket: see `Sockets` in the gateway's kit. */
  raw?: 'upload' | 'download' | 'events' | 'chunks' | 'socket';
  /** With `raw: 'events'`: each event of its stream. */
  streams?: z.ZodType;
  /** It creates something, and honours `Idempotency-Key`. */
  creates?: true;
  /** For a PUT or PATCH: the fields of the thing that make its `ETag`, if not those that the body names. */
  edits?: readonly string[];
  /** It goes to the audit log, as does every change that only admins may make. */
  audited?: true;
}

export const scopeOf = ({ scope, method, raw }: Route): Scope =>
  scope ?? (method === 'GET' && raw !== 'socket' ? 'read' : 'write');

export const isAudited = ({ audited, method, access }: Route): boolean =>
  audited ?? (method !== 'GET' && access.kind === 'role' && access.atLeast === 'admin');

/** The GET that gives the `ETag` for a PUT or PATCH. */
export const readerOf = (routes: Record<string, Route>, edit: Route): Route | undefined =>
  ['PUT', 'PATCH'].includes(edit.method) && edit.body
    ? Object.values(routes).find(({ method, path }) => method === 'GET' && path === edit.path)
    : undefined;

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

export const NOT_A_CURSOR = "must be an earlier page's nextCursor";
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
