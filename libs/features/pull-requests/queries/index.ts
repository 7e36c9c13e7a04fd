import './tables.ts';

export { stopAllFollowing } from './follows.ts';
