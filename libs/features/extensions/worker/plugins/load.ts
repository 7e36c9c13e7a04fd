import fs from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  describeIssues,
  type FoundSkill,
  GROUP_MARK,
  HookPoint,
  messageOf,
  parametersOf,
  Tier,
  type ToolSpec,
} from '@muster/contracts';
import { token } from '@muster/service-kit';
import { z } from 'zod';
import { SKILL_FILE } from '../../contract/skill-files.ts';
import type { SkillContent } from '../../queries/skills.ts';
import { readSkill } from '../../rules/read-skill.ts';

const Name = z
  .string()
  .max(30)
  .regex(/^[a-z][a-z0-9]*([_-][a-z0-9]+)*$/i, 'must be letters and digits, with single dashes or underscores');
const Callback = z.custom<(...args: unknown[]) => unknown>(
  (value) => typeof value === 'function',
  'must be a function',
);
const timeout = (usualMs: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(3_600_000).default(usualMs);

const PluginTool = z
  .strictObject({
    name: Name,
    description: z.string().min(1).max(4000),
    arguments: z.instanceof(z.ZodObject, { error: 'must be a z.object() of zod 4' }),
    run: Callback,
    tier: Tier.default('exec'),
    direct_only: z.boolean().default(false),
    repeatable: z.boolean().default(false),
    timeoutMs: timeout(60_000),
    retries: z.int().min(0).max(5).default(0),
  })
  .refine((tool) => tool.repeatable || !tool.retries, {
    path: ['retries'],
    error: 'only a repeatable tool may have any',
  });
export type PluginTool = z.infer<typeof PluginTool> & { spec: ToolSpec };

const Plugin = z.strictObject({
  name: Name,
  tools: z.array(PluginTool).max(200).default([]),
  /** Folders. */
  skills: z
    .array(z.union([z.string(), z.instanceof(URL).transform((url) => fileURLToPath(url))]))
    .max(200)
    .default([]),
  hooks: z.partialRecord(HookPoint, Callback).default({}),
  hookTimeoutMs: timeout(10_000),
});
export type Plugin = z.infer<typeof Plugin>;

export const PLUGINS = token<Plugins>('plugins');

export interface Plugins {
  all: Plugin[];
  tools: Map<string, PluginTool>;
  skills: Map<FoundSkill, SkillContent>;
}

function withSpec(plugin: Plugin, tool: z.infer<typeof PluginTool>): PluginTool {
  const { description, arguments: schema, tier, repeatable } = tool;
  const spec: ToolSpec = {
    name: plugin.name + GROUP_MARK + tool.name,
    description,
    arguments: schema,
    tier,
    repeatable,
    place: { kind: 'plugin' },
    ...(tool.direct_only ? { reach: 'direct' } : { common: true }),
  };
  // A schema that JSON cannot hold is to fail now, and not in a turn.
  parametersOf(spec);
  return { ...tool, spec };
}

async function skillIn(folder: string): Promise<[FoundSkill, SkillContent]> {
  const markdown = await fs.readFile(join(folder, SKILL_FILE), 'utf8');
  const read = readSkill(markdown, basename(folder));
  if ('problem' in read) throw new Error(`${join(folder, SKILL_FILE)}: ${read.problem}`);
  const paths = (await fs.readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .filter((path) => path !== SKILL_FILE);
  const files = await Promise.all(
    paths.sort().map(async (path) => ({ path, content: await fs.readFile(join(folder, path)) })),
  );
  const { body: _, ...head } = read;
  return [
    { ...head, source: 'plugin' },
    { markdown, files },
  ];
}

/** Any fault stops the worker from starting: a guard that is silently missing is worse. */
export async function loadPlugins(paths: readonly string[]): Promise<Plugins> {
  const plugins: Plugins = { all: [], tools: new Map(), skills: new Map() };
  for (const path of paths) {
    try {
      const { default: exported } = await import(pathToFileURL(path).href);
      const { data: plugin, error } = Plugin.safeParse(
        typeof exported === 'function' ? await exported({ z }) : exported,
      );
      if (error) throw new Error(`its default export is no plugin. ${describeIssues(error)}`);
      if (plugins.all.some(({ name }) => name === plugin.name))
        throw new Error(`another plugin is named ${plugin.name}.`);
      plugins.all.push(plugin);
      for (const tool of plugin.tools.map((one) => withSpec(plugin, one))) {
        if (plugins.tools.has(tool.spec.name)) throw new Error(`two tools are named ${tool.name}.`);
        plugins.tools.set(tool.spec.name, tool);
      }
      for (const folder of plugin.skills) plugins.skills.set(...(await skillIn(folder)));
    } catch (error) {
      throw new Error(`MUSTER_PLUGINS: ${path}: ${messageOf(error)}`);
    }
  }
  return plugins;
}
