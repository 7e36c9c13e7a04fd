import { type Intent, NO_INTENT } from '@muster/contracts';
import { inWorkspace } from './paths.ts';

// A longer message is likely to hold pasted material, whose words are not the person's.
const GRANTING_CHARS = 2000;
const READ_CHARS = 20_000;
const MAX_FILES = 20;

const FILE =
  /(?<![\w./@:-])(?:[\w.@-]*\/)*(?:[\w@-][\w.@-]*\.[a-z]\w{0,15}|\.[a-z][\w-]+|Makefile|Dockerfile|README|LICENSE)(?![\w/-])/gi;
const QUOTED_FILE = /[`"'“‘「]([^\s`"'“”‘’「」]*[./][^\s`"'“”‘’「」]+)[`"'”’」]/g;
/** Stands in the text for a file, with its number. */
const MARK = /\ue000(\d+)\ue001/g;
const F = '\ue000\\d+\ue001';
const FILES = `${F}(?:\\s*(?:,|and|, and|&|和|与|及|、)\\s*${F})*`;

const POLITE = String.raw`^(?:(?:please|pls|now|then|also|just|only|and|ok|okay|go ahead and|can you|could you|i want you to|i'd like you to|i need you to)\s+)*`;
const POLITE_ZH = '^(?:请|帮我|帮忙|麻烦|你|现在|然后|再|只|直接|去|\\s)*';
const CHANGES_ZH = '修改|编辑|更新|修复|重写|重构|改写|创建|新建|改';
/** What stands between a verb and "in FILE" must not make the file a source or a model. */
const POINTS_ELSEWHERE =
  /\b(like|as|from|based|according|described|mentioned|listed|shown|reported|found|defined|declared|used|documented|logged|that|which|similar|reference|link|call|import|compared)\b|参考|参照|按照|根据|复制|提到|类似/i;

const GRANTS = [
  new RegExp(
    `${POLITE}(?:edit|change|update|modify|fix|rewrite|refactor|create|write|append to)\\s+(?:the\\s+)?(?:files?\\s+)?(${FILES})(?!['’]s)`,
    'i',
  ),
  new RegExp(
    `${POLITE}(?:fix|change|update|correct|rename|remove|replace|add|bump)\\s+([^\ue000]{1,80}?)\\s+in\\s+(?:the\\s+file\\s+)?(${FILES})`,
    'i',
  ),
  new RegExp(`${POLITE}(?:add|append)\\s+([^\ue000]{1,80}?)\\s+to\\s+(${FILES})`, 'i'),
  new RegExp(`${POLITE_ZH}(?:${CHANGES_ZH})(?:一下|下)?\\s*(?:文件)?\\s*(${FILES})`),
  new RegExp(
    `${POLITE_ZH}(?:把|将|在|给)\\s*(${FILES})([^\ue000]{0,40}?)(?:${CHANGES_ZH}|替换|换成|添加|增加|加上|加入|加|删掉|删除|去掉)`,
  ),
];

const NEGATION = /\b(not|never|no|without|except|avoid|leave|keep)\b|n['’]t\b|\bdont\b|不|别|勿|无需|禁止|除了|保持/i;
const CONDITION =
  /\b(if|unless|whether|before|after|when|once|until|later|maybe|should|would|how|why|what|ask|said|says)\b|如果|是否|之前|之后|要不要|能不能|怎么|为什么|会不会|假如|以后|吗|[?？]/i;

const NOTHING_CHANGED = [
  /\b(?:do not|don['’]?t)\s+(?:(?:change|modify|edit|touch|alter|write|fix)(?:,?\s+or\s+|,\s*)?)+\s*(?:anything|any (?:files?|code)|a thing)(?:\s+(?:yet|for now|at all|please))*\s*$/i,
  /\b(?:(?:do not|don['’]?t) make any|make no|without making any) (?:changes|edits)(?:\s+(?:yet|for now|at all|please))*\s*$/i,
  /\bwithout (?:changing|modifying|editing|touching) (?:anything|any files?)\s*$/i,
  /^(?:please\s+)?(?:(?:just|only) (?:look|read)|look only|read[- ]only|no (?:changes|edits)(?: please)?|change nothing)\s*$/i,
  /只(?:看|读|分析|检查)[^不别]{0,4}(?:不要?|别)修?改(?:动|代码|文件)?[啊吧哦]?\s*$|^只看不改/,
  /(?:不要|别|不用|请勿|不许)(?:做任何(?:修改|改动|更改)|(?:修改|改动|更改|改|动)任何(?:东西|文件|代码|内容))[啊吧哦]?\s*$/,
];
const EXCEPTION =
  /\b(except|other than|apart from|besides|but only|outside|else|unless)\b|除了|除非|以外|之外|其他|其它|其余/i;

/** The person's own sentences: no code blocks, quotes or pasted diffs. Files are replaced by marks. */
function ownWords(text: string): { sentences: string[]; files: string[] } {
  const files: string[] = [];
  const mark = (file: string): string => `\ue000${files.push(file) - 1}\ue001`;
  const prose = text
    .slice(0, READ_CHARS)
    .replace(/[\ue000\ue001]/g, '')
    .replace(/(```|~~~)[\s\S]*?(\1|$)|(^|\n)(diff --git |--- \S)[\s\S]*/g, '\n')
    .replace(/^(>| {4}|\t).*|\S{300,}|\bhttps?:\S+/gm, '')
    .replace(QUOTED_FILE, (_, file) => mark(file))
    .replace(/"[^"\n]*"|“[^”\n]*”|「[^」\n]*」|`[^`\n]*`|(?<!\w)'[^'\n]*'(?!\w)/g, '…')
    .replace(FILE, mark);
  return { sentences: prose.split(/(?<=[?？])|[.!。！;；\n]/).map((sentence) => sentence.trim()), files };
}

const clausesOf = (sentence: string): string[] =>
  sentence
    .split(/(?:[,，:：]|\s(?:and|[-–—]+)\s)(?!\s*(?:and\s+)?\ue000)|\b(?=but\s)|(?=但)/i)
    .map((clause) => clause.replace(/^\s*(but\s|但是?)/i, '').trim());

const marksIn = (text: string): number[] => Array.from(text.matchAll(MARK), ([, number]) => Number(number));

function grantedIn(clause: string): number[] {
  for (const grant of GRANTS) {
    const groups = grant.exec(clause)?.slice(1) ?? [];
    if (groups.length && !groups.some((group) => POINTS_ELSEWHERE.test(group))) return groups.flatMap(marksIn);
  }
  return [];
}

/** What a person's message asks for, in English or Chinese. In doubt it infers nothing. */
export function inferIntent(text: string): Intent {
  const { sentences, files } = ownWords(text);
  const [granted, spared] = [new Set<number>(), new Set<number>()];
  let freezes = false;
  for (const sentence of sentences) {
    const isPlain = !CONDITION.test(/^(can|could) you\b/i.test(sentence) ? sentence.replace(/\?$/, '') : sentence);
    let isNegated = false;
    for (const clause of clausesOf(sentence)) {
      freezes ||=
        !EXCEPTION.test(sentence) &&
        !/^(if|when|如果)/i.test(sentence) &&
        NOTHING_CHANGED.some((phrase) => phrase.test(clause));
      // "Don't change a.ts and update b.ts" can be read both ways, so a negation holds to the sentence's end.
      isNegated ||= NEGATION.test(clause);
      for (const number of isNegated ? marksIn(clause) : isPlain ? grantedIn(clause) : [])
        (isNegated ? spared : granted).add(number);
    }
  }
  if (freezes) return { readOnly: true, files: [] };
  const paths = (numbers: Set<number>): string[] =>
    [...numbers].flatMap((number) => inWorkspace(files[number] ?? '') || []);
  const named = [...new Set(paths(granted))].filter((path) => !paths(spared).includes(path));
  return text.length > GRANTING_CHARS ? NO_INTENT : { readOnly: false, files: named.slice(0, MAX_FILES) };
}

/** A later message in the same turn adds to its intent. One that takes anything back takes back all that was granted. */
export function withLaterWords(intent: Intent, text: string): Intent {
  const later = inferIntent(text);
  if (intent.readOnly || later.readOnly) return { readOnly: true, files: [] };
  const kept = NEGATION.test(text) || /\b(stop|wait|instead)\b|停|等等/i.test(text) ? [] : intent.files;
  return { readOnly: false, files: [...new Set([...kept, ...later.files])].slice(-MAX_FILES) };
}
