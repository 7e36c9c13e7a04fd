import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { useIsBack } from '../api/connection.ts';
import { explain } from '../words/explain.ts';
import { t } from '../words/t.ts';
import { Button } from './button.tsx';

export function Problem({
  error,
  onRetry,
  children,
}: {
  error: unknown;
  onRetry?: (() => unknown) | undefined;
  children?: ReactNode;
}): ReactNode {
  const isBack = useIsBack(error);
  if (!error) return null;
  return (
    <div className="notice bad" role="alert">
      <CircleAlert />
      <p>
        {isBack ? t('The connection was lost, and is back now. Try again.') : explain(error)}
        {children && <> {children}</>}
      </p>
      {onRetry && <Button onClick={() => onRetry()}>{t('Try again')}</Button>}
    </div>
  );
}

/** What fails to draw takes nothing else with it. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return (
      this.props.fallback ?? (
        <Problem error={t('This part could not be shown.')} onRetry={() => this.setState({ failed: false })} />
      )
    );
  }
}
