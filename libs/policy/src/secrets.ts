import { mapTexts } from '@muster/contracts';

const SHORTEST_STORED = 8;
const PLACEHOLDER = /\[secret:[0-9a-f]{12}\]/g;

/** What people give a server that wants no key. */
const DUMMY = /^(placeholder|anything|changeme|lm-studio|(sk-)?(not?|dummy)-(needed|required|key)(-required)?)$/i;

// A key has a long run or several digits, which names such as sk-fading-circle-container-1 have not.
const RANDOM = String.raw`(?=[\w-]{0,100}?(?:[A-Za-z0-9]{16}|\d{3}))`;
const KEYS = [
  String.raw`(?:sk|glpat|xai|pypi|xox[abprs])-${RANDOM}[\w-]{20,}`,
  String.raw`(?:[sr]k_(?:live|test)|gh[pousr]|github_pat|npm|hf|gsk|muster)_[A-Za-z0-9]{20}\w*`,
  '(?:AKIA|ASIA)[0-9A-Z]{16}(?![0-9A-Z])',
  String.raw`AIza[\w-]{35}`,
  // Its first part ends where another could begin, or a run of such beginnings would be read once for each.
  String.raw`eyJ(?:(?![-_]eyJ)[\w-]){10,20000}\.eyJ[\w-]{10,}\.[\w-]{10,}`,
];
// It begins a word, which it also does after an escape or a colour code.
const KEY = new RegExp(
  String.raw`(?=[segxpnhmrA])(?<=^|[^A-Za-z0-9]|\\[nt]|%[0-9A-F]{2}|\[[\d;]{0,20}m)(?:${KEYS.join('|')})`,
  'g',
);

/** These are told by what stands before them. */
const IN_CONTEXT = [
  /(?<=:\/\/[\w.%+-]{0,100}:)(?![$<{[*])[^\s/@"'`?#]{6,200}(?=@[\w[])/g,
  /(?<=aws_secret_access_key["']? ?[=:] ?["']?)[\w/+]{40}/gi,
  /(?<=(?:SECRET|TOKEN|PASSWORD|API_KEY|ACCESS_KEY|SECRET_KEY)["']? ?[=:] ?["']?)(?![a-z]+\.[a-z]|[A-Z]+_[A-Z])(?=[\w+/=.~!@#%^&*-]{0,60}\d)[\w+/=.~!@#%^&*-]{12,}(?![\w(])/g,
];
const MAY_HAVE_CONTEXT = /:\/\/|aws_secret|(?:SECRET|TOKEN|PASSWORD|KEY)["']? ?[=:]/i;

const KEY_START = '-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----';
// Each line of a private key gets a placeholder of its own, so that it is the same however the key was cut or numbered.
const PRIVATE_KEY = new RegExp(String.raw`${KEY_START}[\s\S]{0,12000}?(?:-----END|(?=${KEY_START})|$)`, 'g');
const KEY_LINE = /(?<!\\)[A-Za-z0-9+/=]{24,}/g;
/** A search or a range of lines shows a key without its first line. These are the widths of PEM and of OpenSSH. */
const LONE_KEY_LINE = /(?<![A-Za-z0-9+/])\+?(?:[A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})(?=\r?$)/gm;

/** Names and paths have far fewer capitals than base64 has. */
const isBase64 = (run: string): boolean => /[a-z]/.test(run) && run.replace(/[^A-Z]/g, '').length > run.length / 5;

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
      .filter((one) => one.length >= SHORTEST_STORED && !DUMMY.test(one))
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
    if (text.length < SHORTEST_STORED) return text;
    const patterns = [...(this.stored ? [this.stored] : []), KEY, ...(MAY_HAVE_CONTEXT.test(text) ? IN_CONTEXT : [])];
    const hideLine = (run: string): string => (isBase64(run) ? hide(run) : run);
    const withoutKeys = text.replace(PRIVATE_KEY, (key) => key.replace(KEY_LINE, hideLine));
    const masked = patterns.reduce((soFar, pattern) => soFar.replace(pattern, hide), withoutKeys);
    return /-----BEGIN (CERTIFICATE|PUBLIC KEY)/.test(text) ? masked : masked.replace(LONE_KEY_LINE, hideLine);
  }
}

export const hasPlaceholder = (value: unknown): boolean => JSON.stringify(value).search(PLACEHOLDER) >= 0;
