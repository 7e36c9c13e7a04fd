import {
  Boxes,
  FolderGit2,
  KeyRound,
  type LucideIcon,
  Plug,
  ScrollText,
  ShieldCheck,
  UserRound,
  Users,
} from 'lucide-react';
import { t } from '../words/t.ts';

interface Section {
  path: string;
  title: string;
  icon: LucideIcon;
}

export const settingsSections = (isAdmin: boolean): Section[] => [
  { path: '/settings/account', title: t('Account'), icon: UserRound },
  { path: '/settings/workspaces', title: t('Workspaces'), icon: FolderGit2 },
  { path: '/settings/rules', title: t('Rules'), icon: ShieldCheck },
  { path: '/settings/providers', title: t('Providers'), icon: Plug },
  { path: '/settings/models', title: t('Models'), icon: Boxes },
  { path: '/settings/people', title: t('People'), icon: Users },
  ...(isAdmin
    ? [
        { path: '/settings/sso', title: t('Single sign-on'), icon: KeyRound },
        { path: '/settings/audit', title: t('Audit log'), icon: ScrollText },
      ]
    : []),
];
