import type { ProgramLimits } from '../../rules/limits.ts';
import type { CatalogTool } from '../../rules/values.ts';

const PREVIEW_CHARS = 300;

export type Answer = { value: unknown } | { error: string; unknown?: true };

/** The tools of a turn. It stays outside the isolate, whose memory it could fill by itself. */
export class Catalog {
  private readonly byName: Map<string, CatalogTool>;

  constructor(private readonly tools: readonly CatalogTool[]) {
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
  }

  get callable(): string[] {
    return this.tools.filter((tool) => !tool.direct_only).map(({ name }) => name);
  }

  /** A word in a name counts for more than one in a description. Ties stay in the catalog's order. */
  search(query: string, limit: number, offset: number, { searchPage }: ProgramLimits): Answer {
    if (!Number.isInteger(limit) || limit < 1 || !Number.isInteger(offset) || offset < 0)
      return { error: 'searchTools takes a limit from 1 and an offset from 0.' };
    const asked = query.trim().toLowerCase().slice(0, 1000);
    const words = asked
      .split(/[^\p{L}\p{N}]+/u)
      .filter(Boolean)
      .slice(0, 20);
    const scoreOf = (tool: CatalogTool): number => {
      const name = tool.name.toLowerCase();
      const description = tool.description.toLowerCase();
      return words.reduce(
        (score, word) => score + (name.includes(word) ? 3 : Number(description.includes(word))),
        name === asked ? 100 : 0,
      );
    };
    const ranked = this.tools
      .map((tool) => ({ tool, score: words.length ? scoreOf(tool) : 1 }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    const end = offset + Math.min(limit, searchPage);
    const tools = ranked.slice(offset, end).map(({ tool: { name, description, direct_only } }) => ({
      name,
      description: description.slice(0, PREVIEW_CHARS),
      direct_only,
    }));
    return { value: { tools, total: ranked.length, next_offset: end < ranked.length ? end : null } };
  }

  describe(name: string, { describedBytes }: ProgramLimits): Answer {
    const tool = this.byName.get(name);
    if (!tool) return { error: `There is no tool named ${name.slice(0, 200)}. searchTools finds them.`, unknown: true };
    return Buffer.byteLength(JSON.stringify(tool)) > describedBytes
      ? { error: `The definition of ${name} is over ${describedBytes} bytes.` }
      : { value: tool };
  }
}
