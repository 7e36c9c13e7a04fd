import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';

const MAX_NAME_CHARS = 255;
/** So many globs go into one regular expression. */
const JOINED = 50;

type Matcher = (path: string) => boolean;

const matchers = new LRUCache<string, Matcher>({ maxSize: 1_000_000, sizeCalculation: (_, key) => key.length + 200 });

const optionsFor = (nocase: boolean): picomatch.PicomatchOptions => ({
  dot: true,
  nocase,
  nonegate: true,
  flags: nocase ? 'is' : 's',
});

/** As in .gitignore, a glob with no slash before its end holds in every folder. */
function patternOf(glob: string): string {
  // Folders such as app/(auth) are common, and picomatch would take these marks as a regular expression.
  const pattern = glob
    .replace(/\/+$/, '')
    .replace(/\\.|[()|+@"]/gs, (mark) => (mark.length === 1 ? `\\${mark}` : mark))
    // picomatch never returns from a pattern that ends in four backslashes or more.
    .replace(/(?<!\\)\\{4,}$/, ({ length }) => '[\\\\]'.repeat(Math.ceil(length / 2)));
  return (pattern.includes('/') ? pattern.replace(/^(\/workspace(\/|$)|\.?\/)/, '') : `**/${pattern}`) || '**';
}

export function globMatcher(glob: string, nocase = false): Matcher {
  const key = `${nocase} ${glob}`;
  const known = matchers.get(key);
  if (known) return known;
  const matcher = picomatch(patternOf(glob), optionsFor(nocase));
  matchers.set(key, matcher);
  return matcher;
}

function anyPattern(patterns: readonly string[], nocase: boolean): Matcher {
  const options = optionsFor(nocase);
  const sources = patterns.map((pattern) => picomatch.makeRe(pattern, options).source);
  const joined = Array.from(
    { length: Math.ceil(sources.length / JOINED) },
    (_, at) => new RegExp(sources.slice(at * JOINED, (at + 1) * JOINED).join('|'), options.flags),
  );
  // picomatch also takes a pattern's own text for a match.
  const literal = new Set(patterns);
  return (path) => literal.has(path) || joined.some((regex) => regex.test(path));
}

/** Whether any of the globs names a path, many times faster than asking each. */
export function anyGlobMatcher(globs: readonly string[], nocase = false): Matcher {
  const key = JSON.stringify([nocase, globs]);
  const known = matchers.get(key);
  if (known) return known;
  // Most rules are about a name in any folder, and need not look at the rest of the path.
  const isAboutName = (pattern: string): boolean => /^\*\*\/(\*?[\p{L}\p{N}_. -])+\*?$/u.test(pattern);
  const patterns = globs.map(patternOf);
  const byName = anyPattern(
    patterns.filter(isAboutName).map((pattern) => pattern.slice('**/'.length)),
    nocase,
  );
  const byPath = anyPattern(
    patterns.filter((pattern) => !isAboutName(pattern)),
    nocase,
  );
  const matcher: Matcher = (path) => byName(path.slice(path.lastIndexOf('/') + 1)) || byPath(path);
  matchers.set(key, matcher);
  return matcher;
}

/** A path and the folders above it. They are kept, since one path meets every rule. */
const placesOf = new LRUCache<string, string[]>({
  max: 16,
  memoMethod(path) {
    const names = path.split('/');
    // No file has such a name, and matching one could take long.
    if (names.some(({ length }) => length > MAX_NAME_CHARS)) return [];
    return names.map((_, index) => names.slice(0, index + 1).join('/') || '-');
  },
});

/** Whether the glob names the path, or a folder above it. */
export function isUnder(glob: string, path: string, nocase = false): boolean {
  const matches = globMatcher(glob, nocase);
  return placesOf.memo(path).some((place) => matches(place));
}

/** The glob that names this one path. */
export const globFor = (path: string): string =>
  `/${path.replace(/[*?[\]{}()!+@|\\"]/g, '\\$&')}`.replace(/^\/workspace(?=\/|$)/, '/workspace/workspace');

/** An absolute path with no `.` or `..` in it, by its words alone. */
export function absolute(path: string, from = '/workspace'): string {
  const parts: string[] = [];
  for (const part of (path.startsWith('/') ? path : `${from}/${path}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

/** An absolute path with /workspace in place of a host folder's own path, which means the same. */
export const viaWorkspace = (path: string, hostPath: string | undefined): string =>
  hostPath && `${path}/`.startsWith(`${hostPath}/`) ? `/workspace${path.slice(hostPath.length)}` : path;

/** Relative to the workspace, by its words alone. Null if those lead outside. */
export const inWorkspace = (path: string): string | null =>
  /^\/workspace(?:\/(.*))?$/s.exec(absolute(path))?.map((part) => part ?? '')[1] ?? null;

const SECRET_NAMES = [
  /^(.*\.env|\.env\..*|\.envrc|\.dev\.vars(\..*)?)$/,
  /^.+\.(pem|key|p12|pfx|ppk|jks|keystore)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(_[\w-]*)?$/,
  /^(\.netrc|\.pgpass|\.pypirc|\.git-credentials|credentials\.json|secrets?\.(json|ya?ml|toml))$/,
];
const SECRET_PLACES = /(^|\/)(\.ssh\/.+|\.aws\/credentials)$/;
const NOT_SECRET = /\.(example|sample|template|dist|pub)(\.env)?$/;

/** By its name. */
export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  return !NOT_SECRET.test(name) && (SECRET_NAMES.some((names) => names.test(name)) || SECRET_PLACES.test(lower));
}

/** The source of a regular expression that finds, in a path that begins with a slash, a secret file or any of these. */
export function withheldPattern(globs: readonly string[]): string {
  const secretNames = SECRET_NAMES.map(({ source }) => source.slice(1)).join('|');
  const ruled = globs.flatMap((glob) => {
    const anywhere = `**/${patternOf(glob).replace(/^\*\*\//, '')}`;
    return [anywhere, `${anywhere}/**`].map((pattern) => picomatch.makeRe(pattern, optionsFor(true)).source);
  });
  return [`^(?!.*${NOT_SECRET.source}).*(/(${secretNames})|${SECRET_PLACES.source})`, ...ruled].join('|');
}

export const isInsideGit = (path: string): boolean => path.toLowerCase().split('/').includes('.git');

const TOOL_CONFIG_FILES = [
  /(^|\/)((agents|claude|claude\.local|gemini)\.md|\.cursorrules|\.github\/copilot-instructions\.md)$/is,
  /(^|\/)\.(claude|cursor)(\/(rules|commands|agents)(\/.*)?)?$/is,
  // Their hooks and servers are commands, which a person's own agent runs outside any sandbox.
  /(^|\/)(\.mcp\.json|\.(claude|gemini)\/settings(\.local)?\.json|\.cursor\/(mcp|hooks)\.json|\.codex\/config\.toml|\.gemini|\.codex)$/is,
  /(^|\/)(\.gitignore|\.vscode(\/.*)?|[^/]*\.code-workspace)$/is,
];

/** What steers an agent, an editor or git. */
export const isToolConfigFile = (path: string): boolean => TOOL_CONFIG_FILES.some((names) => names.test(path));

export const isBinaryFormat = (path: string): boolean =>
  /\.(do[ct][xm]?|xl[st][xmb]?|p[po][ts][xm]?|od[tspg]|pdf|zip|tar|t?gz|bz2|xz|zst|7z|rar|jar|png|jpe?g|gif|webp|bmp|ico|tiff?|heic|avif|psd)$/i.test(
    path.replace(/\.(pot|dot)$/i, ''),
  );
