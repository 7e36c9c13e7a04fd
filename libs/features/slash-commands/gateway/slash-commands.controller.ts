import type { Page, SlashCommand } from '@muster/contracts';
import { type Call, Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { slashCommandRoutes } from '../contract/index.ts';
import { SlashCommandsService } from './slash-commands.service.ts';

@Controller()
export class SlashCommandsController {
  constructor(@Inject(SlashCommandsService) private readonly commands: SlashCommandsService) {}

  @Handle(slashCommandRoutes.listSlashCommands)
  list(call: Call<typeof slashCommandRoutes.listSlashCommands>): Promise<Page<SlashCommand>> {
    return this.commands.list(call);
  }
}
