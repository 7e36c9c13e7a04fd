import type { ReactNode } from 'react';
import { Dialog } from '../ui/dialog.tsx';
import { MOD } from '../ui/keys.ts';
import { t } from '../words/t.ts';

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  const keys = [
    [t('Search sessions and pages'), `${MOD} K`],
    [t('New session'), `${MOD} Shift O`],
    [t('Next or previous session'), 'Alt ↓ ↑'],
    [t('Show or hide the files'), `${MOD} .`],
    [t('Send, or queue while a turn runs'), 'Enter'],
    [t('Show or hide the shell'), 'Ctrl `'],
    [t('Steer the turn that is running'), `${MOD} Enter`],
    [t('New line'), 'Shift Enter'],
    [t('Allow a call'), 'Enter'],
    [t('Always allow it'), 'Shift Enter'],
    [t('Skip it'), 'Esc'],
    [t('Stop the turn'), 'Esc Esc'],
    [t('Keyboard shortcuts'), `${MOD} /`],
  ];
  return (
    <Dialog title={t('Keyboard shortcuts')} onClose={onClose}>
      <dl className="shortcuts">
        {keys.map(([what, key]) => (
          <div key={what}>
            <dt>{what}</dt>
            <dd>
              <kbd>{key}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
