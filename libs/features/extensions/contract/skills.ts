import { FoundSkill, Id, members, PageQuery, pageOf, route, SkillHead, signedIn, Time } from '@muster/contracts';
import { z } from 'zod';
import { ImportProblem, Owner, OwnerChoice, ShadowedBy } from './owners.ts';
import { SKILL_LIMITS } from './skill-files.ts';

export const Skill = SkillHead.extend({ id: Id, ...Owner.shape, shadowedBy: ShadowedBy, createdAt: Time }).meta({
  id: 'Skill',
});
export type Skill = z.infer<typeof Skill>;

export const SkillInFull = Skill.extend({
  markdown: z.string(),
  files: z.array(z.object({ path: z.string(), size: z.int() })),
});
export type SkillInFull = z.infer<typeof SkillInFull>;

export const SkillCheck = z
  .object({
    items: z.array(FoundSkill.extend({ inPrompt: z.boolean() })),
    notes: z.array(z.string()).meta({ description: 'What could not be looked at' }),
  })
  .meta({ id: 'SkillCheck' });
export type SkillCheck = z.infer<typeof SkillCheck>;

export const skillRoutes = {
  createSkill: route({
    method: 'POST',
    path: '/v1/skills',
    summary: 'Add a skill from the text of its SKILL.md. It replaces that text in one of the same name.',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: OwnerChoice.extend({ markdown: z.string().max(SKILL_LIMITS.markdownBytes) }),
    response: Skill,
  }),
  importSkills: route({
    method: 'POST',
    path: '/v1/skills/import',
    summary:
      'Add the skills in a .zip or a .skill, or a SKILL.md as it was saved. They replace those of the same name.',
    access: members,
    status: 200,
    audited: true,
    raw: 'upload',
    query: z.object({
      workspaceId: Id.optional(),
      team: z.stringbool().optional(),
      personal: z.stringbool().optional(),
    }),
    response: z.object({ imported: z.array(Skill), problems: z.array(ImportProblem) }),
  }),
  listSkills: route({
    method: 'GET',
    path: '/v1/skills',
    summary: "List the stored skills that the caller may see. A workspace's include the team's and the caller's own.",
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Id.optional() }),
    response: pageOf(Skill),
  }),
  getSkill: route({
    method: 'GET',
    path: '/v1/skills/{skillId}',
    summary: 'Get a stored skill, with its text',
    access: signedIn,
    status: 200,
    response: SkillInFull,
  }),
  deleteSkill: route({
    method: 'DELETE',
    path: '/v1/skills/{skillId}',
    summary: 'Remove a stored skill',
    access: members,
    status: 204,
    audited: true,
  }),
  checkSkills: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/skills',
    summary: 'List every skill from every source, whether it reaches the prompt, and what is wrong with it',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    query: z.object({
      sessionId: Id.optional().meta({ description: "As for the caller's next turn in this session" }),
    }),
    response: SkillCheck,
  }),
};
