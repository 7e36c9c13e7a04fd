// npm runs this before it packs, also for an install from git. pnpm runs it too, in the middle of the set-up itself.
import { setUp } from './setup.js';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) await setUp();
