const SHORTEST_STORED = 8;
const PLACEHOLDER = /\[secret:[0-9a-f]{12}\]/g;

// In a key, a digit or a capital comes soon. That keeps out names such as sk-learn-compatible-estimators.
const KEYS = [
  /sk-(?=[\w-]{0,40}[0-9A-Z])[\w-]{20,}/,
  /(?:[sr]k_(?:live|test)|gh[pousr]|github_pat|npm|hf|gsk|muster)_(?=[\w-]{0,40}[0-9A-Z])[\w-]{24,}/,
  /(?:glpat|xai|pypi|xox[abprs])-(?=[\w-]{0,40}[0-9A-Z])[\w-]{20,}/,
  /(?:AKIA|ASIA)[0-9A-Z]{16}(?![0-9A-Z])/,
  /AIza[\w-]{35}/,
  /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/,
];
const KEY = new RegExp(`(?:(?<![A-Za-z0-9_-])|(?<=\\\\[nt]))(?:${KEYS.map(({ source }) => source).join('|')})`, 'g');

/** These are told by what stands before them. */
const IN_CONTEXT = [
  /(?<=:\/\/[\w.%+-]{0,100}:)(?![$<{[*])[^\s/@"'`]{6,200}(?=@[\w[])/g,
  /(?<=aws_secret_access_key["']? ?[=:] ?["']?)[\w/+]{40}/gi,
  /(?<=[A-Z0-9_](?:SECRET|TOKEN|PASSWORD|API_KEY|ACCESS_KEY|SECRET_KEY)=["']?)(?=[\w+/=.~!@#%^&*-]{0,60}\d)[\w+/=.~!@#%^&*-]{12,}(?![\w(])/g,
];
const MAY_HAVE_CONTEXT = /:\/\/|aws_secret|(?:SECRET|TOKEN|PASSWORD|KEY)=/i;

// Each line of a private key gets a placeholder of its own, so that it is the same however the key was cut or numbered.
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]{0,12000}?(?:-----END|$)/g;
const KEY_LINE = /(?<!\\)[A-Za-z0-9+/=]{24,}/g;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Replaces secrets by placeholders. One secret always gets the same one, and it cannot be worked back. */
export class Masker {
  private readonly stored: RegExp | undefined;

  /** `fingerprint` gives hex digits that depend on a key of the server's. */
  constructor(
    credentials: readonly string[],
    private readonly fingerprint: (secret: string) => string,
  ) {
    const longestFirst = [...new Set(credentials)]
      .filter(({ length }) => length >= SHORTEST_STORED)
      .sort((a, b) => b.length - a.length);
    this.stored = longestFirst.length ? new RegExp(longestFirst.map(escaped).join('|'), 'g') : undefined;
  }

  mask(text: string): string {
    return this.replace(text, (secret) => this.placeholderFor(secret));
  }

  /** For live output, whose offsets must hold: stars, as many as the secret has characters. */
  blank(text: string): string {
    return this.replace(text, ({ length }) => '*'.repeat(length));
  }

  /** Every text within a value of JSON. */
  maskAll<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.mask(text));
  }

  /** Puts back the secrets that `source` holds, and no others. */
  restore<Value>(value: Value, source: string): Value {
    const secrets = new Map<string, string>();
    this.replace(source, (secret) => {
      secrets.set(this.placeholderFor(secret), secret);
      return this.placeholderFor(secret);
    });
    return mapTexts(value, (text) =>
      text.replace(PLACEHOLDER, (placeholder) => secrets.get(placeholder) ?? placeholder),
    );
  }

  private placeholderFor(secret: string): string {
    return `[secret:${this.fingerprint(secret).slice(0, 12)}]`;
  }

  private replace(text: string, hide: (secret: string) => string): string {
    const patterns = [...(this.stored ? [this.stored] : []), KEY, ...(MAY_HAVE_CONTEXT.test(text) ? IN_CONTEXT : [])];
    return patterns.reduce(
      (masked, pattern) => masked.replace(pattern, hide),
      text.replace(PRIVATE_KEY, (key) => key.replace(KEY_LINE, hide)),
    );
  }
}

export const hasPlaceholder = (value: unknown): boolean => JSON.stringify(value).search(PLACEHOLDER) >= 0;

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  const copy: Value =
    value === undefined
      ? value
      : JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'string' ? change(inner) : inner));
  return copy;
}
