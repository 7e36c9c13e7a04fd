import type { ReactNode } from 'react';
import { useAppearance } from '../appearance.ts';
import { useTitle } from '../shell/page.tsx';
import { Button } from '../ui/button.tsx';

/** A page that stands alone, outside the shell. */
export function Frame({ title, about, children }: { title: string; about?: string; children?: ReactNode }): ReactNode {
  const [{ language }, change] = useAppearance();
  useTitle(title);
  return (
    <main className="alone">
      <div className="sheet">
        <img src="/icon.svg" alt="" width={36} height={36} />
        <div>
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {children}
      </div>
      <Button look="quiet" onClick={() => change({ language: language === 'en' ? 'zh-CN' : 'en' })}>
        {language === 'en' ? '简体中文' : 'English'}
      </Button>
    </main>
  );
}
