import { FileCheck } from '@muster/contracts';
import { spec } from '../spec.ts';

export const checkFileSpec = spec({
  name: 'check_file',
  description: 'A completion check on a file. No model is offered it.',
  tier: 'read',
  repeatable: true,
  paths: ({ path }) => [{ path, use: 'read' }],
  arguments: FileCheck,
});
