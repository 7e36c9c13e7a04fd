import { hash } from 'node:crypto';
import {
  canonicalJson,
  checkPreconditions,
  isConditional,
  Preconditions,
  type Route,
  readerOf,
} from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { calls } from './call.ts';
import { check } from './input.ts';

/** What changes by itself, such as a budget's spending, is left out, so that it makes no form stale. */
function versionOf({ edits, body }: Route, thing: object): string {
  const fields = edits ?? (body instanceof z.ZodObject ? Object.keys(body.shape) : []);
  return hash('sha256', canonicalJson(fields.map((field) => Reflect.get(thing, field))), 'base64url');
}

export const setVersion = (reply: FastifyReply, version: string): void => void reply.header('etag', `"${version}"`);

/** Gives an `ETag` to the answers of each PUT and PATCH, and of the GET at its path. */
export class VersionTags {
  private readonly editOf = new Map<Route, Route>();

  constructor(routes: Record<string, Route>) {
    for (const edit of Object.values(routes)) {
      const reader = readerOf(routes, edit);
      if (reader) this.editOf.set(reader, edit).set(edit, edit);
    }
  }

  add(request: FastifyRequest, reply: FastifyReply, answer: unknown): void {
    const route = calls.get(request)?.route;
    const edit = route && this.editOf.get(route);
    if (edit && answer && reply.statusCode < 300) setVersion(reply, versionOf(edit, answer));
  }
}

export const preconditionsOf = ({ headers }: FastifyRequest): Preconditions =>
  check(Preconditions, { 'If-Match': headers['if-match'], 'If-None-Match': headers['if-none-match'] });

/**
 * Runs `write` unless the call's `If-Match` or `If-None-Match` fails. `current` takes the lock that the thing's writers
 * take, and then reads it, so that no change on any gateway comes between the check and the write.
 */
export async function unlessStale<Result>(
  db: Db,
  { route, request }: { route: Route; request: FastifyRequest },
  current: (tx: Db) => Promise<object | undefined>,
  write: (db: Db) => Promise<Result>,
): Promise<Result> {
  const given = preconditionsOf(request);
  if (!isConditional(given)) return write(db);
  return atomically(db, async (tx) => {
    const thing = await current(tx);
    checkPreconditions(given, thing && versionOf(route, thing));
    return write(tx);
  });
}
