import { z } from 'zod';
import { PathArgument, reading, spec } from '../spec.ts';

export const presentArtifactSpec = spec({
  name: 'present_artifact',
  reach: 'direct',
  description:
    'Offer a finished file to the person as a download. They get it as it is now, whatever happens to it later.',
  tier: 'read',
  repeatable: true,
  paths: reading,
  arguments: z.strictObject({ path: PathArgument, title: z.string().max(200).optional() }),
});
