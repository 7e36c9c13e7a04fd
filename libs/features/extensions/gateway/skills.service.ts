import { posix } from 'node:path';
import type { TransitBlobs } from '@muster/blobs';
import { type Envelopes, subjects } from '@muster/bus';
import { Refusal, type ResponseOf, type SkillHead, type User } from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import type { Call, Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { bodyWithin, notFound } from '@muster/gateway-kit';
import type { ImportProblem, Owner } from '../contract/owners.ts';
import { SKILL_FILE, SKILL_LIMITS } from '../contract/skill-files.ts';
import type { Skill, SkillInFull, skillRoutes } from '../contract/skills.ts';
import { checkCount, lockOwner } from '../queries/owners.ts';
import { deleteSkill, findSkillFor, type SkillContent, saveSkill } from '../queries/skills.ts';
import { keyOf, readSkill } from '../rules/read-skill.ts';
import { anyRunnerExtensionsRpc } from '../rules/runner-rpc.ts';
import { chosenOwner, requireRightToManage } from './owners.ts';

const UNPACK_MS = 30_000;

type NewSkill = SkillHead & Pick<SkillContent, 'markdown'> & Partial<SkillContent>;

function saveAll(db: Db, user: User, owner: Owner, skills: readonly NewSkill[]): Promise<Skill[]> {
  return atomically(db, async (tx) => {
    await lockOwner(tx, owner);
    const saved: Skill[] = [];
    for (const { name, description, onlyByName, warnings, markdown, files } of skills) {
      const { skill, isNew } = await saveSkill(tx, user, owner, {
        key: keyOf(name),
        name,
        description,
        onlyByName,
        warnings,
        markdown,
        files,
      });
      saved.push(
        isNew ? skill : { ...skill, warnings: [...warnings, 'It has replaced the earlier one of this name.'] },
      );
    }
    await checkCount(tx, 'skills', owner, SKILL_LIMITS.inScope);
    return saved;
  });
}

export class SkillsService {
  constructor(
    private readonly db: Db,
    private readonly envelopes: Envelopes,
    private readonly blobs: TransitBlobs,
    private readonly idempotency: Idempotency,
    private readonly changes: PolicyChanges,
  ) {}

  async create(call: Call<typeof skillRoutes.createSkill>): Promise<Skill> {
    const owner = await chosenOwner(this.db, call.user, call.body);
    const { markdown } = call.body;
    const read = readSkill(markdown);
    if ('problem' in read) throw new Refusal('invalid_request', `markdown: ${read.problem}`);
    const [skill] = await this.changes.after(
      this.idempotency.once(call, (db) => saveAll(db, call.user, owner, [{ ...read, markdown }])),
    );
    if (!skill) throw new Error('A skill was saved, and no row came back.');
    return skill;
  }

  async import({
    user,
    query,
    request,
  }: Call<typeof skillRoutes.importSkills>): Promise<ResponseOf<typeof skillRoutes.importSkills>> {
    const owner = await chosenOwner(this.db, user, query);
    const rpc = anyRunnerExtensionsRpc.unpackSkills;
    const blob = await this.blobs.write(bodyWithin(request.raw, SKILL_LIMITS.archiveBytes));
    const unpacked = await this.envelopes
      .request(subjects.anyRunner(rpc), rpc, { blob }, UNPACK_MS)
      .finally(() => this.blobs.remove(blob));

    const skills: NewSkill[] = [];
    const problems: ImportProblem[] = [];
    for (const one of unpacked) {
      const read = 'problem' in one ? one : { ...one, ...readSkill(one.markdown, posix.basename(one.folder)) };
      const name = one.folder + SKILL_FILE;
      if ('problem' in read) problems.push({ name, detail: read.problem });
      else if (skills.some((other) => keyOf(other.name) === keyOf(read.name)))
        problems.push({ name, detail: `another one in the archive is named ${read.name}, and that one was taken.` });
      else
        skills.push({
          ...read,
          files: read.files?.map(({ path, base64 }) => ({ path, content: Buffer.from(base64, 'base64') })),
        });
    }
    return { imported: await this.changes.after(saveAll(this.db, user, owner, skills)), problems };
  }

  get({ user, params }: Call<typeof skillRoutes.getSkill>): Promise<SkillInFull> {
    return this.requireSkill(user, params.skillId);
  }

  async delete({ user, params }: Call<typeof skillRoutes.deleteSkill>): Promise<undefined> {
    const skill = await this.requireSkill(user, params.skillId);
    await requireRightToManage(this.db, user, skill);
    await this.changes.after(deleteSkill(this.db, skill.id));
  }

  private async requireSkill(user: User, id: string): Promise<SkillInFull> {
    const skill = await findSkillFor(this.db, user, id);
    if (!skill) throw notFound('skill');
    return skill;
  }
}
