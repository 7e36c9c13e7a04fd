import {
  BookOpenCheck,
  Bot,
  Boxes,
  Cable,
  FolderGit2,
  Hammer,
  History,
  KeyRound,
  type LucideIcon,
  Plug,
  Receipt,
  ScrollText,
  ShieldCheck,
  UserRound,
  UserRoundCog,
  Users,
  Wallet,
  Webhook,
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
  { path: '/settings/toolchains', title: t('Toolchains'), icon: Hammer },
  { path: '/settings/rules', title: t('Rules'), icon: ShieldCheck },
  { path: '/settings/providers', title: t('Providers'), icon: Plug },
  { path: '/settings/models', title: t('Models'), icon: Boxes },
  { path: '/settings/mcp', title: t('MCP servers'), icon: Cable },
  { path: '/settings/skills', title: t('Skills'), icon: BookOpenCheck },
  { path: '/settings/roles', title: t('Roles'), icon: UserRoundCog },
  { path: '/settings/agents', title: t('Outside agents'), icon: Bot },
  { path: '/settings/people', title: t('People'), icon: Users },
  { path: '/settings/budgets', title: t('Budgets'), icon: Wallet },
  ...(isAdmin
    ? [
        { path: '/settings/billing', title: t('Billing'), icon: Receipt },
        { path: '/settings/retention', title: t('Retention'), icon: History },
        { path: '/settings/webhooks', title: t('Webhooks'), icon: Webhook },
        { path: '/settings/sso', title: t('Single sign-on'), icon: KeyRound },
        { path: '/settings/audit', title: t('Audit log'), icon: ScrollText },
      ]
    : []),
];
