import 'katex/dist/katex.min.css';
import katex from 'katex';

/** Returns whether it is a formula that can be drawn. Links, images and HTML in one are off by default. */
export function typeset(tex: string, displayMode: boolean, into: HTMLElement): boolean {
  try {
    // The content security policy refuses style attributes, and allows the same styles through the CSSOM.
    into.innerHTML = katex
      .renderToString(tex, { displayMode, strict: 'ignore', maxSize: 10 })
      .replaceAll(' style="', ' data-style="');
  } catch {
    return false;
  }
  for (const element of into.querySelectorAll<HTMLElement>('[data-style]'))
    element.style.cssText = element.dataset.style ?? '';
  return true;
}
