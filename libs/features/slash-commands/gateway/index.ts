export { SlashCommandsModule } from './slash-commands.module.ts';
