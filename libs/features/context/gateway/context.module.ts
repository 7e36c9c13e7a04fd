import { Db } from '@muster/db';
import { CommandSources, WorkingCopies } from '@muster/gateway-kit';
import { register } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { commandFiles } from './command-files.ts';

@Module({ providers: [register(CommandSources, [Db, WorkingCopies], commandFiles)] })
export class ContextModule {}
