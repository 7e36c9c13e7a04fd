import { buffer } from 'node:stream/consumers';
import { TransitBlobs } from '@muster/blobs';
import { Envelopes, subjects } from '@muster/bus';
import type { RequestOf } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import pLimit from 'p-limit';
import type { UnpackedSkill } from '../../contract/skill-files.ts';
import { anyRunnerExtensionsRpc } from '../../rules/runner-rpc.ts';
import { unpackSkills } from './unpack.ts';

@Controller()
export class SkillsController {
  /** Each archive is held in memory whole. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerExtensionsRpc.unpackSkills)
  unpack({ blob }: RequestOf<typeof anyRunnerExtensionsRpc.unpackSkills>): Promise<UnpackedSkill[]> {
    return this.oneAtATime(async () => unpackSkills(await buffer(await this.blobs.open({ blob }))));
  }
}
