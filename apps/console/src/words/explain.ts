import { type Issue, messageOf, TurnError } from '@muster/api';
import { ApiError } from '@muster/client';
import { isUnreachable } from '../api/connection.ts';
import { appearance } from '../appearance.ts';
import { fieldName } from './fields.ts';
import { meaningOf } from './server/codes.ts';
import { translate } from './server/translate.ts';
import { t } from './t.ts';

/** A text that the server wrote, such as a verdict's reason. If that cannot be translated, `meaning` goes before it. */
export function serverText(english: string, meaning?: string): string {
  const { language } = appearance.get();
  const { text, isKnown } = translate(english, language);
  return isKnown || !meaning || language === 'en' ? text : `${meaning}${text}`;
}

/** For beside its field. */
export const issueText = ({ message }: Issue): string =>
  serverText(message, t('This cannot be used.')).replace(/^[a-z]+(?= )/, (word) =>
    // Any other first word may be a name, whose case counts.
    /^(must|is|has|an?|the|there|this|that|it|only|another|give|write|no)$/.test(word)
      ? word.charAt(0).toUpperCase() + word.slice(1)
      : word,
  );

export const issuesIn = (error: unknown): Issue[] => (error instanceof ApiError && error.problem.issues) || [];

export const describeIssue = (issue: Issue): string =>
  issue.field
    ? t('{field}: {problem}', { field: fieldName(issue.field), problem: issueText(issue) })
    : issueText(issue);

/** Takes whatever was thrown, a turn's error, or a text. */
export function explain(error: unknown): string {
  if (isUnreachable(error)) return t('Muster cannot be reached. Check your connection, and try again.');
  const issues = issuesIn(error);
  if (issues.length) return issues.map(describeIssue).join(' ');
  const coded = error instanceof ApiError ? error.problem : TurnError.safeParse(error).data;
  return coded ? serverText(coded.detail, meaningOf(coded.code)) : serverText(messageOf(error));
}
