import { hash } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { type Cloud, type CloudKey, messageOf } from '@muster/contracts';
import { DIALECTS } from '@muster/dialects';
import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import type { Access } from '../access.ts';
import { readStart } from '../read-start.ts';
import { CredentialError } from './credential-error.ts';
import type { Fetch, Signature, Signer, Unsigned } from './signer.ts';

const REQUEST_MS = 10_000;
const SIGNING_MS = 30_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

/** A cloud's libraries are loaded when a provider first needs them. Without a key, they look on the machine. */
async function loadSigner(cloud: Cloud, key: CloudKey | undefined, fetch: Fetch): Promise<Signer> {
  if ((cloud.name === 'bedrock' || cloud.name === 'bedrock-mantle') && (!key || key.type === 'aws'))
    return (await import('./aws.lazy.ts')).awsSigner(cloud, key, fetch);
  if (cloud.name === 'vertex' && (!key || key.type === 'service_account'))
    return (await import('./google.lazy.ts')).googleSigner(cloud, key, fetch);
  if (cloud.name === 'azure' && (!key || key.type === 'entra'))
    return (await import('./azure.lazy.ts')).azureSigner(key, fetch);
  throw new Error(`the key is not one for ${cloud.name}`);
}

/** One identity in one cloud. */
class Identity {
  private readonly signer: Promise<Signer>;
  /** The libraries wrap errors in many ways, so an outage is told by how their last request went. */
  private outage: string | undefined;

  constructor(
    cloud: Cloud,
    private readonly key: CloudKey | undefined,
    private readonly dispatcher: Dispatcher,
  ) {
    this.signer = loadSigner(cloud, key, this.fetch);
  }

  async sign(request: Unsigned, signal: AbortSignal): Promise<Signature> {
    const { promise, resolve, reject } = Promise.withResolvers<Signature>();
    const fail = (why: string, isOutage: boolean): void =>
      reject(new CredentialError(`${this.key ? 'the cloud key' : "the worker's own credentials"}: ${why}`, isOutage));
    const late = setTimeout(fail, SIGNING_MS, `no token within ${SIGNING_MS / 1000} s`, true);
    using _ = addAbortListener(signal, () => reject(signal.reason));
    this.signer
      .then((sign) => sign(request))
      .then(resolve, (error) => fail(this.outage ?? messageOf(error), this.outage !== undefined));
    return await promise.finally(() => clearTimeout(late));
  }

  private readonly fetch: Fetch = async (address, { timeoutMs, ...init }) => {
    const { origin, host, pathname, search } = new URL(address);
    const signal = AbortSignal.timeout(timeoutMs ?? REQUEST_MS);
    // A library sets a time of its own only to probe for a service that need not be there.
    const note = (what: string): string | undefined => (timeoutMs ? undefined : `${host} ${what}`);
    try {
      const answer = await this.dispatcher.request({ ...init, origin, path: pathname + search, signal });
      const { statusCode: status } = answer;
      this.outage = status === 429 || status >= 500 ? note(`answered ${status}`) : undefined;
      const headers = Object.fromEntries(Object.entries(answer.headers).map(([name, value]) => [name, String(value)]));
      return { status, headers, text: await readStart(answer.body, MAX_ANSWER_BYTES) };
    } catch (error) {
      this.outage = note(`could not be reached: ${messageOf(error)}`);
      throw error;
    }
  };
}

const identityOf = ({ connection: { cloud, caCert }, secrets: { cloudKey, proxy } }: Access): string =>
  hash('sha256', JSON.stringify([cloud, cloudKey, proxy, caCert]));

/** Signs requests to clouds. All sessions share a provider's tokens. */
export class Signers {
  private readonly identities = new LRUCache<string, Identity>({ max: 200 });

  constructor(private readonly dispatcherFor: (access: Access) => Dispatcher) {}

  /** Undefined for a provider that has neither a cloud key nor an admin's leave to use the worker's own credentials. */
  sign(access: Access, request: Omit<Unsigned, 'cloudApi'>, signal: AbortSignal): Promise<Signature> | undefined {
    const { cloud, ambientCredentials, dialect } = access.connection;
    const { cloudKey } = access.secrets;
    if (!cloud || !(cloudKey || ambientCredentials)) return undefined;
    const id = identityOf(access);
    // The machine's own long-lived secrets pass no proxy and trust no CA that was set through the API.
    const way = cloudKey ? access : { ...access, connection: { ...access.connection, caCert: null }, secrets: {} };
    const identity = this.identities.get(id) ?? new Identity(cloud, cloudKey, this.dispatcherFor(way));
    this.identities.set(id, identity);
    return identity.sign({ ...request, cloudApi: DIALECTS[dialect].cloudApi }, signal).catch((error) => {
      if (error instanceof CredentialError) this.forget(access);
      throw error;
    });
  }

  /** The next request looks for credentials afresh: the ones that were kept may have been revoked or replaced. */
  forget(access: Access): void {
    this.identities.delete(identityOf(access));
  }
}
