import { navigate } from 'wouter/use-browser-location';
import { t } from '../words/t.ts';
import { confirm } from './confirm.tsx';
import { hasUnsaved } from './unsaved.ts';

/** The browser asks only before a page is unloaded, and a link within the console unloads none. */
export function askBeforeLeaving(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link || link.target || link.hasAttribute('download') || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isOtherPage = link.origin === location.origin && link.pathname !== location.pathname;
  if (!isOtherPage || link.pathname.startsWith('/v1/') || !hasUnsaved(document)) return;
  event.preventDefault();
  event.stopPropagation();
  const { pathname, search, hash } = link;
  void confirm({
    title: t('Discard your changes?'),
    text: t('What you have entered on this page is not saved.'),
    action: t('Discard'),
    otherwise: t('Keep editing'),
  }).then((isLeaving) => isLeaving && navigate(pathname + search + hash));
}
