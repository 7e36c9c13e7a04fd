import { Db } from '@muster/db';
import { timedJob } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { indexSessions } from '../queries/search-index.ts';

@Module({ providers: [timedJob({ name: 'index-sessions', everyMs: 10_000 }, [Db], indexSessions)] })
export class SessionsModule {}
