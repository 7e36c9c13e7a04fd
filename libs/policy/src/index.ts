export type { Action, Policy } from './action.ts';
export * from './addresses.ts';
export * from './always-allow.ts';
export { pathsDestroyedBy } from './destroyed-paths.ts';
export { judge, judgeEach } from './gate.ts';
export { closedHosts, isRestricted, mayRedirectTo, redirectHosts } from './hosts.ts';
export * from './intent.ts';
export * from './own-changes.ts';
export {
  absolute,
  anyGlobMatcher,
  globFor,
  globMatcher,
  inWorkspace,
  isBinaryFormat,
  isInsideGit,
  isSecretFile,
  isUnder,
  viaWorkspace,
  withheldPattern,
} from './paths.ts';
export * from './rights.ts';
export * from './roles.ts';
export { describeMatch, isAboutTool } from './rules.ts';
export * from './secret-commands.ts';
export { patternProblem, surelyMatches } from './shell/patterns.ts';
export { readCommandLine } from './shell/read-line.ts';
export type { ParseShell, SyntaxNode } from './shell/syntax.ts';
export * from './turn-policy.ts';
export * from './withheld.ts';
