import { Registry } from '@muster/service-kit';
import type { PullFollower } from '../queries/pull-follower.ts';

export class PullFollowers extends Registry<PullFollower> {}
