import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import { t } from '../words/t.ts';
import { toast } from './toast.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  busy?: boolean;
}

export const Spinner = (): ReactNode => <span className="spinner" aria-hidden />;

/** A busy one is not disabled, which would take the focus from it. */
export const Button = ({
  look = 'plain',
  icon: Icon,
  busy,
  children,
  className = '',
  onClick,
  ...props
}: ButtonProps): ReactNode => (
  <button
    type="button"
    className={`button ${look} ${className}`}
    aria-busy={busy}
    onClick={busy ? (event) => event.preventDefault() : onClick}
    {...props}
  >
    {busy ? <Spinner /> : Icon && <Icon />}
    {children}
  </button>
);

export const IconButton = ({
  label,
  className = '',
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode => (
  <Button look="quiet" className={`square ${className}`} aria-label={label} title={label} {...props} />
);

/** For `onClickCapture` where a click puts another button under the pointer, which a double click would press too. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest('button')) event.stopPropagation();
}

/** A page on plain http has no navigator.clipboard. */
function copyOnPlainHttp(text: string): void {
  const put = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', put);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', put);
  if (!isCopied) throw new Error('The browser did not copy.');
}

export function CopyButton({ text, label = t('Copy') }: { text: string; label?: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  async function copy(): Promise<void> {
    try {
      await (navigator.clipboard ? navigator.clipboard.writeText(text) : copyOnPlainHttp(text));
      setCopied(true);
    } catch {
      toast(t('The browser would not copy. Select the text instead.'));
    }
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? t('Copied') : label} onClick={copy} />;
}
