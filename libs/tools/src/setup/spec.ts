import { SET_UP, SetupWay } from '@muster/contracts';
import { z } from 'zod';
import { COMMAND_BULK } from '../bash/spec.ts';
import { spec } from '../spec.ts';

export const setUpSpec = spec({
  name: SET_UP,
  description: "Runs the workspace's setup script, or unpacks its result.",
  tier: 'exec',
  repeatable: true,
  bulk: COMMAND_BULK,
  arguments: z.strictObject({ way: SetupWay, script: z.string() }),
});
