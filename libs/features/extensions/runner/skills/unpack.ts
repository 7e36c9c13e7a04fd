import { posix } from 'node:path';
import { messageOf, Refusal } from '@muster/contracts';
import { decodeIfText, decodeTextFile, isText } from '@muster/workspace';
import { type Entry, fromBufferPromise } from 'yauzl';
import { SKILL_FILE, SKILL_LIMITS, type UnpackedSkill } from '../../contract/skill-files.ts';
import { isSkillFile } from './folders.ts';

const MAX_ENTRIES = 10 * SKILL_LIMITS.files;
const PATH_BYTES = 1000;
const NAME_BYTES = 200;
/** What file managers and git add. */
const LITTER = /(^|\/)(__MACOSX|\.git|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)(\/|$)/;

const invalid = (detail: string): Refusal => new Refusal('invalid_request', `Nothing was imported: ${detail}`);
const tooLarge = (what: string): Refusal =>
  new Refusal('too_large', `Nothing was imported: the archive has over ${what}.`);

/** Few programs mark their names as UTF-8, and Windows writes them in its own encoding, at times with backslashes. */
function pathOf({ fileNameRaw: raw }: Entry): string {
  const given = (decodeIfText(raw)?.text ?? raw.toString('latin1')).replaceAll('\\', '/');
  const parts = given.split('/').filter((part) => part && part !== '.');
  const shown = JSON.stringify(given.slice(0, 200));
  if (/^(\/|[A-Za-z]:)/.test(given) || parts.includes('..'))
    throw invalid(`${shown} would lead out of the skill's folder.`);
  if (
    /[\p{Cc}\p{Cs}]/u.test(given) ||
    raw.length > PATH_BYTES ||
    parts.some((part) => Buffer.byteLength(part) > NAME_BYTES)
  )
    throw invalid(`${shown} is too long for a file's name, or holds control characters.`);
  return given.endsWith('/') ? '' : parts.join('/').normalize();
}

/** Sizes are counted as they are declared, and the reader fails a file that turns out larger. */
async function filesIn(archive: Buffer): Promise<Map<string, Buffer>> {
  const zip = await fromBufferPromise(archive, { decodeStrings: false, validateEntrySizes: true });
  if (zip.entryCount > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} entries`);
  const files = new Map<string, Buffer>();
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    const path = pathOf(entry);
    if (!path || LITTER.test(path)) continue;
    if (((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000) throw invalid(`${path} is a link.`);
    if (entry.isEncrypted()) throw invalid('the archive has a password.');
    if (files.has(path)) throw invalid(`${path} is in the archive twice.`);
    size += entry.uncompressedSize;
    if (size > SKILL_LIMITS.unpackedBytes) throw tooLarge(`${SKILL_LIMITS.unpackedBytes / 2 ** 20} MiB when unpacked`);
    if (files.size === SKILL_LIMITS.files) throw tooLarge(`${SKILL_LIMITS.files} files`);
    files.set(path, Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray()));
  }
  const both = [...files.keys()].find((path) => files.keys().some((other) => other.startsWith(`${path}/`)));
  if (both) throw invalid(`${both} is both a file and a folder.`);
  return files;
}

function skillAt(path: string, files: ReadonlyMap<string, Buffer>): UnpackedSkill {
  const folder = path.slice(0, -SKILL_FILE.length);
  const bytes = files.get(path) ?? Buffer.of();
  if (bytes.length > SKILL_LIMITS.markdownBytes)
    return {
      folder,
      problem: `it has over ${SKILL_LIMITS.markdownBytes / 1024} KiB. Move the details to references/.`,
    };
  if (!isText(bytes)) return { folder, problem: 'it is neither text nor a zip archive.' };
  const beside = [...files].filter(([other]) => other.startsWith(folder) && !isSkillFile(other.slice(folder.length)));
  return {
    folder,
    markdown: decodeTextFile(path, bytes).text.toWellFormed(),
    files: beside.map(([other, content]) => ({ path: other.slice(folder.length), base64: content.toString('base64') })),
  };
}

/** The skills in an archive, however deep, or a SKILL.md by itself. Nothing is written anywhere. */
export async function unpackSkills(upload: Buffer): Promise<UnpackedSkill[]> {
  if (!/^504b(0304|0506)/.test(upload.toString('hex', 0, 4)))
    return [{ ...skillAt(SKILL_FILE, new Map([[SKILL_FILE, upload]])), files: undefined }];
  const files = await filesIn(upload).catch((error) => {
    throw error instanceof Refusal ? error : invalid(`the archive is damaged (${messageOf(error)}).`);
  });
  const paths = [...files.keys()]
    .filter((path) => isSkillFile(posix.basename(path)))
    .sort((a, b) => a.length - b.length);
  // One inside another is a file of that one.
  const outermost = paths.filter(
    (path, at) => !paths.slice(0, at).some((one) => path.startsWith(one.slice(0, -SKILL_FILE.length))),
  );
  if (!outermost.length) throw invalid(`the archive has no ${SKILL_FILE}.`);
  return outermost.map((path) => skillAt(path, files));
}
