import { SET_UP, spec } from '@muster/contracts';
import { COMMAND_BULK } from '@muster/tools/specs';
import { z } from 'zod';
import { SetupWay } from '../contract/values.ts';

export const setUpSpec = spec({
  name: SET_UP,
  description: "Runs the workspace's setup script, or unpacks its result.",
  tier: 'exec',
  repeatable: true,
  bulk: COMMAND_BULK,
  arguments: z.strictObject({ way: SetupWay, script: z.string() }),
});
