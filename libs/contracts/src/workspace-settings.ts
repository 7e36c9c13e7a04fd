import { z } from 'zod';
import { line } from './values.ts';

export const LanguageServerSetting = z
  .strictObject({
    name: z.string().regex(/^[\w.-]{1,40}$/, 'must be 1 to 40 letters, digits, dots, dashes or underscores'),
    command: z
      .array(line(1000))
      .min(1)
      .max(20)
      .meta({ description: 'A program in the sandbox that speaks LSP on stdio' }),
    extensions: z
      .array(z.string().regex(/^\.[\w+-]{1,20}$/, 'must be like .py'))
      .min(1)
      .max(20),
    languageId: line(40).optional().meta({ description: 'What LSP calls the language; the name by default' }),
  })
  .meta({ id: 'LanguageServerSetting' });
export type LanguageServerSetting = z.infer<typeof LanguageServerSetting>;

/** What a workspace says about its files and tools. */
export const WorkspaceSettings = z.object({
  hiddenPaths: z
    .array(
      line(300).refine(
        (glob) => /^[^!].*$/.test(glob) && /[^./]/.test(glob),
        'must be a glob such as secrets/ or *.pem',
      ),
    )
    .max(200)
    .meta({
      description: 'Globs that file, search and git tools do not show. One without a slash holds in every folder.',
    }),
  showIgnored: z.boolean().meta({ description: 'Those tools also show what git ignores' }),
  languageServers: z
    .array(LanguageServerSetting)
    .max(20)
    .meta({ description: 'Beside the built-in one for TypeScript and JavaScript, which these override' }),
  approvalSeconds: z
    .int()
    .min(1)
    .max(30 * 86_400)
    .meta({ description: 'How long a turn waits for a person before it goes on without' }),
});
export type WorkspaceSettings = z.infer<typeof WorkspaceSettings>;

export const USUAL_WORKSPACE: WorkspaceSettings = {
  hiddenPaths: [],
  showIgnored: false,
  languageServers: [],
  approvalSeconds: 86_400,
};
