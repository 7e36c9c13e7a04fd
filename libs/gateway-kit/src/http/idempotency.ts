import { createHash } from 'node:crypto';
import { LIMITS, line, Refusal, type Route, type User } from '@muster/contracts';
import {
  atomically,
  type Db,
  findKey,
  type IdempotencyKey,
  type Remembered,
  rememberResponse,
  SEALED,
  type Sealer,
  takeKey,
} from '@muster/db';
import type { FastifyRequest } from 'fastify';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { check } from './input.ts';

const Header = z.object({ 'Idempotency-Key': line(LIMITS.idempotencyKeyChars).optional() });

const { contextOf } = SEALED.idempotentResponse;

interface Creating {
  route: Route;
  user: User;
  params: object;
  body: unknown;
  request: FastifyRequest;
}

function keyOf({
  route,
  user,
  params,
  body,
  request,
}: Creating): { key: IdempotencyKey; requestHash: Buffer } | undefined {
  const given = check(Header, { 'Idempotency-Key': request.headers['idempotency-key'] })['Idempotency-Key'];
  if (!given) return undefined;
  return {
    key: { userId: user.id, route: [route.path, ...Object.values(params)].join(' '), key: given },
    requestHash: createHash('sha256')
      .update(JSON.stringify(body ?? null))
      .digest(),
  };
}

export class Idempotency {
  private readonly underWay = new Map<string, LimitFunction>();

  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
  ) {}

  /** For a route with slow work ahead of `once`: a repeat skips that too, also while the first is still at it here. */
  async unlessDone<Result>(call: Creating, work: () => Promise<Result>): Promise<Result> {
    const keyed = keyOf(call);
    if (!keyed) return work();
    const name = JSON.stringify(keyed.key);
    const attempt = async (): Promise<Result> => {
      const found = await findKey(this.db, keyed.key);
      return found ? this.replay(keyed.key, found, keyed.requestHash) : work();
    };
    const oneAtATime = this.underWay.get(name) ?? pLimit(1);
    this.underWay.set(name, oneAtATime);
    return oneAtATime(() => attempt().finally(() => oneAtATime.pendingCount || this.underWay.delete(name)));
  }

  /** Runs `create` unless the call's key has been used; the key and what it made are stored in one transaction. */
  async once<Result>(call: Creating, create: (db: Db) => Promise<Result>, db = this.db): Promise<Result> {
    const keyed = keyOf(call);
    if (!keyed) return create(db);
    const { key, requestHash } = keyed;
    return atomically(db, async (tx) => {
      if (!(await takeKey(tx, key, requestHash))) return this.replay(key, await findKey(tx, key), requestHash);
      const result = await create(tx);
      await rememberResponse(tx, key, this.seal(key, result));
      return result;
    });
  }

  /** The row of the call's key, for a statement that stores it with what it makes. */
  rowFor(call: Creating, result: unknown): (IdempotencyKey & Remembered) | undefined {
    const keyed = keyOf(call);
    return keyed && { ...keyed.key, requestHash: keyed.requestHash, sealedResponse: this.seal(keyed.key, result) };
  }

  /** The answer may be a new token. */
  private seal(key: IdempotencyKey, result: unknown): Buffer {
    return this.sealer.seal(JSON.stringify(result), contextOf(key));
  }

  private replay<Result>(key: IdempotencyKey, earlier: Remembered | undefined, requestHash: Buffer): Result {
    if (!earlier?.sealedResponse) throw new Refusal('unavailable', 'This Idempotency-Key has just expired. Try again.');
    if (!earlier.requestHash.equals(requestHash)) {
      throw new Refusal('idempotency_conflict', 'This Idempotency-Key was already used with another body.');
    }
    const response = this.sealer.tryOpen(earlier.sealedResponse, contextOf(key));
    if (response === undefined)
      throw new Refusal(
        'idempotency_conflict',
        'This Idempotency-Key was used, and its answer is under another MUSTER_SECRET_KEY.',
      );
    return JSON.parse(response);
  }
}
