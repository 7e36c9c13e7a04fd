import { Role, routes } from '@muster/contracts';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { clientCommand } from '../options.ts';

export function addUser(program: Command): void {
  clientCommand(program.command('user').description('manage users'), 'add')
    .description('add a user, and print their first token')
    .argument('<name>')
    .addOption(new Option('--role <role>').choices(Role.options).default('member'))
    .action(async (name: string, options: ConnectOptions & { role: Role }) => {
      const { client } = connect(options);
      const { id } = await client.call(routes.createUser, { body: { name, role: options.role } });
      const { token } = await client.call(routes.createToken, { params: { id }, body: { name: 'first' } });
      console.error(`Added ${name}. Their MUSTER_TOKEN is shown only this once:`);
      console.log(token);
    });
}
