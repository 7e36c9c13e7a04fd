import { Db, Policies } from '@muster/db';
import { SessionsModule, TurnHooks } from '@muster/features/sessions/gateway';
import { CommandSources, ScheduleAccess } from '@muster/gateway-kit';
import { provide, register } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { SlashCommandsController } from './slash-commands.controller.ts';
import { SlashCommandsService } from './slash-commands.service.ts';

@Module({
  imports: [SessionsModule],
  controllers: [SlashCommandsController],
  providers: [
    provide(SlashCommandsService, [Db, Policies, ScheduleAccess, CommandSources]),
    register(TurnHooks, [SlashCommandsService], (commands) => ({
      expand: (user, view, text) => commands.expand(user, view, text),
    })),
  ],
})
export class SlashCommandsModule {}
