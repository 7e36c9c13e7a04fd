import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';

const lowlight = createLowlight({ ...common, dockerfile });

/** Elements that hold the text, and never HTML. */
export const highlight = (text: string, language: string): ReactNode =>
  lowlight.registered(language) ? toJsxRuntime(lowlight.highlight(language, text), { Fragment, jsx, jsxs }) : text;
