import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import querystring from 'node:querystring';
import { getCACertificates } from 'node:tls';

/** One of Muster's database URLs, as Postgres's own programs take it. */
export class LibpqConnection implements Disposable {
  readonly address: string;
  readonly env: Record<string, string> = {};
  private readonly held = new DisposableStack();

  constructor(url: string) {
    const [, user, password, rest] = /^(\w+:\/\/[^:/?]*):([^/?]*)(@.*)$/.exec(url) ?? [];
    // Anyone may read a command line.
    if (password) this.env.PGPASSWORD = querystring.unescape(password);
    // Only Node's driver knows these two.
    this.address = (password ? `${user}${rest}` : url)
      .replace(/(?<=[?&]sslmode=)no-verify\b/, 'require')
      .replace(/(?<=[?&])uselibpqcompat=\w*&?/, '');
    if (/[?&]sslmode=verify-/.test(url) && !process.env.PGSSLROOTCERT) this.trustAsNodeDoes();
  }

  [Symbol.dispose](): void {
    this.held.dispose();
  }

  /** By itself, libpq trusts no authority at all. An `sslrootcert` in the URL wins over this. */
  private trustAsNodeDoes(): void {
    const file = join(this.held.use(fs.mkdtempDisposableSync(join(tmpdir(), 'muster-ca-'))).path, 'root.crt');
    fs.writeFileSync(file, getCACertificates().join('\n'));
    this.env.PGSSLROOTCERT = file;
  }
}
