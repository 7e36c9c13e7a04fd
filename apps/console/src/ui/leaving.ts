import { navigate } from 'wouter/use-browser-location';
import { t } from '../words/t.ts';
import { confirm } from './confirm.tsx';
import { hasUnsaved } from './unsaved.ts';

/** Goes to a page, and asks first if that would drop a form's edits. */
export async function leaveFor(page: string): Promise<void> {
  const question = {
    title: t('Discard your changes?'),
    text: t('What you have entered on this page is not saved.'),
    action: t('Discard'),
    otherwise: t('Keep editing'),
  };
  if (!hasUnsaved(document) || (await confirm(question))) navigate(page);
}

/** The browser asks only before a page is unloaded, and a link within the console unloads none. */
export function askBeforeLeaving(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link || link.target || link.hasAttribute('download') || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isOtherPage = link.origin === location.origin && link.pathname !== location.pathname;
  if (!isOtherPage || link.pathname.startsWith('/v1/') || !hasUnsaved(document)) return;
  event.preventDefault();
  event.stopPropagation();
  void leaveFor(link.pathname + link.search + link.hash);
}
