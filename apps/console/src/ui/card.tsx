import { Lock, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../words/t.ts';
import { Button } from './button.tsx';
import { Boundary, Problem } from './problem.tsx';

interface CardProps {
  title: string;
  about?: string;
  actions?: ReactNode;
  /** Why the person cannot change what is in it. */
  lock?: string | false;
  children?: ReactNode;
}

export const Locked = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="badge">
    <Lock />
    {children}
  </span>
);

export const Card = ({ title, about, actions, lock, children }: CardProps): ReactNode => (
  <section className="card" aria-label={title}>
    <header>
      <div>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </div>
      <div className="cluster">{lock ? <Locked>{lock}</Locked> : actions}</div>
    </header>
    <Boundary>{children}</Boundary>
  </section>
);

interface QueryState<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

export const Skeleton = (): ReactNode => (
  <div className="skeleton" role="status" aria-label={t('Loading')}>
    <span />
    <span />
    <span />
  </div>
);

/** What was fetched stays when a later try fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: QueryState<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Problem error={query.error} onRetry={query.refetch} /> : <Skeleton />;
}

export const More = ({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage(): unknown };
}): ReactNode =>
  query.hasNextPage && (
    <Button look="quiet" className="more" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {t('Show more')}
    </Button>
  );

export const Empty = ({
  icon: Icon,
  title,
  children,
  action,
}: {
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
  action?: ReactNode;
}): ReactNode => (
  <div className="empty">
    {Icon && <Icon />}
    {title && <strong>{title}</strong>}
    <p>{children}</p>
    {action}
  </div>
);

interface ListedProps<One> {
  query: QueryState<One[]>;
  ifNone: string;
  children(one: One): ReactNode;
}

/** A fetched list, with an `Item` for each of its entries. */
export function Listed<One>({ query, ifNone, children }: ListedProps<One>): ReactNode {
  return (
    <Loaded query={query}>
      {(all) => (all.length ? <ul className="items">{all.map(children)}</ul> : <Empty>{ifNone}</Empty>)}
    </Loaded>
  );
}

const scrollTo = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' });

/** One line of a list in a card. `isCurrent` marks the one that a link has led to. */
export const Item = ({
  title,
  detail,
  isCurrent,
  children,
}: {
  title: ReactNode;
  isCurrent?: boolean;
  detail?: ReactNode;
  children?: ReactNode;
}): ReactNode => (
  <li className="item" aria-current={isCurrent || undefined} ref={isCurrent ? scrollTo : undefined}>
    <div>
      <div className="cluster">{title}</div>
      {detail && <div className="muted small">{detail}</div>}
    </div>
    <div className="cluster">{children}</div>
  </li>
);
