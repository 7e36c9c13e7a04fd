import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

/** Fields that most schedules leave alone. It opens when one of them is at fault, since the browser could not show it. */
export const Fold = ({ title, state, children }: { title: string; state?: string; children: ReactNode }): ReactNode => (
  <details
    className="folded"
    onInvalidCapture={({ currentTarget }) => {
      currentTarget.open = true;
    }}
  >
    <summary>
      <ChevronRight className="chevron" />
      <span>{title}</span>
      <span className="muted small clipped grow">{state}</span>
    </summary>
    <div className="fields">{children}</div>
  </details>
);
