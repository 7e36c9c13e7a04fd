import { STATUS_CODES } from 'node:http';
import { NoReply } from '@muster/bus';
import {
  explainFullDisk,
  issuesNamedIn,
  PROBLEM_STATUS,
  type Problem,
  type ProblemCode,
  Refusal,
} from '@muster/contracts';
import { isDatabaseAway, isDatabaseFull, isReferenceGone } from '@muster/db';
import type { Logger } from '@muster/service-kit';
import { Registry } from '@muster/service-kit';
import { type ArgumentsHost, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { RateLimited } from './rate-limits.ts';

function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (isDatabaseFull(error))
    return new Refusal('unavailable', "The database's disk is full. Try again once there is room.");
  if (isDatabaseAway(error)) return new Refusal('unavailable', 'The database is away. Try again shortly.');
  if (isReferenceGone(error))
    return new Refusal('conflict', 'Something that this needs has just been deleted or changed.');
  if (error instanceof NoReply)
    return new Refusal('unavailable', `The ${error.from} does not answer. Try again shortly.`);
  if (!(error instanceof Error)) return undefined;
  // What Nest and Fastify refuse before a route is reached.
  const status = error instanceof HttpException ? error.getStatus() : 'statusCode' in error && Number(error.statusCode);
  if (status === 404) return new Refusal('not_found', 'There is no such route. /openapi.json lists them.');
  return status && status < 500 ? new Refusal('invalid_request', error.message) : undefined;
}

export function problemOf(code: ProblemCode, detail: string): Problem {
  const status = PROBLEM_STATUS[code];
  return { title: STATUS_CODES[status] ?? 'Error', status, code, detail };
}

export function problemFor(error: unknown): Problem {
  const refusal = asRefusal(explainFullDisk(error));
  if (!refusal) return problemOf('internal', "Something went wrong in the server. The gateway's log says what.");
  return { ...problemOf(refusal.code, refusal.message), issues: refusal.issues ?? issuesNamedIn(refusal.message) };
}

/** For routes that follow another API, whose clients expect its errors. */
interface ErrorFormat {
  pathPrefix: string;
  problemFor(error: unknown): Problem;
  bodyOf(problem: Problem): object;
}

export class ErrorFormats extends Registry<ErrorFormat> {}

export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly logger: Logger,
    private readonly formats: ErrorFormats,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse());
  }

  send(error: unknown, reply: FastifyReply): void {
    const format = this.formats.entries.find(({ pathPrefix }) => reply.request.url.startsWith(pathPrefix));
    const problem = format ? format.problemFor(error) : problemFor(error);
    if (problem.code === 'internal')
      this.logger.error(
        { err: error, method: reply.request.method, route: reply.request.routeOptions.url },
        'a request failed',
      );
    const { status } = problem;
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 503) reply.header('retry-after', '1');
    if (error instanceof RateLimited) reply.header('retry-after', error.seconds);
    if (format) return void reply.status(status).send(format.bodyOf(problem));
    void reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
  }
}
