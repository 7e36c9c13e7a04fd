import type { ResponseOf, Route } from '@muster/api';
import { ApiError, Client, type Input } from '@muster/client';

/** Not randomUUID, which a page on plain http does not have. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Gives each create an idempotency key, and keeps it until the server has answered. So a second try makes no second thing. */
export class CreateOnceClient extends Client {
  private readonly unanswered = new Map<string, { key: string; path: string }>();

  override async call<R extends Route>(route: R, input: Input<R>): Promise<ResponseOf<R>> {
    if (route.method === 'DELETE') this.forgetKeysOf(route);
    if (!route.creates || route.raw || input.idempotencyKey) return super.call(route, input);
    const request = JSON.stringify([this.urlOf(route, input), 'body' in input && input.body]);
    const attempt = this.unanswered.get(request) ?? { key: newKey(), path: route.path };
    this.unanswered.set(request, attempt);
    try {
      const made = await super.call(route, { ...input, idempotencyKey: attempt.key });
      this.unanswered.delete(request);
      return made;
    } catch (error) {
      // Any other refusal may have come before the server looked at the key.
      if (error instanceof ApiError && error.problem.code === 'idempotency_conflict') this.unanswered.delete(request);
      throw error;
    }
  }

  /** What was made without an answer may be what is being deleted. Making it again must then make it. */
  private forgetKeysOf(deleting: Route): void {
    for (const [request, { path }] of this.unanswered)
      if (deleting.path.startsWith(path)) this.unanswered.delete(request);
  }
}
