import { MEMORY_LIMITS, type MemoryDraft, type MemoryKind, type MemoryScope } from '../contract/values.ts';

const KINDS: readonly [MemoryKind, RegExp][] = [
  [
    'todo',
    /^\W{0,3}(?:to[- ]?do\b|action item\b|待办)|\b(?:still (?:needs?|ha(?:ve|s)) to|remind (?:me|us) to|follow up on)\b|^(?:we|i) (?:need|have) to\b|还(?:需要|得)|别忘了|记得要?/i,
  ],
  [
    'decision',
    /^\W{0,3}decision\b|(?<!(?:\bnot|\bnever|n['’]t|\bnothing)(?: \w{1,12}){0,2} )\b(?:decided|agreed|chose|settled on|opted)\b|\b(?:we(?:['’]re| are) going with|we(?:['’]ll| will) (?:use|go with)|from now on)\b|(?<![未没]|没有|由[^，。]{0,12})(?:决定|敲定|商定|约定)|从现在起|今后|以后(?:都|统一|一律)/i,
  ],
  [
    'preference',
    /\b(?:i|we) (?:always |usually |really |don['’]t )?(?:prefer|like|dislike|hate)\b|\bmy (?:preference|favou?rite)\b|喜欢|偏好|我习惯|我希望/i,
  ],
];

/** By its wording alone. */
export const kindOf = (text: string): MemoryKind => KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'fact';

const ASKING =
  /(?:(?:and|also|oh|ok|okay|please|(?:can|could|would) you),? ){0,3}(?:remember|keep in mind|bear in mind|make a note(?! in\b)|note for (?:later|the future)|(?:don['’]t|do not) forget)\b(?![-./(]\w| (?:when|how|what|why|where|me)\b)|(?:另外|还有)?[，,]?(?:请你?|麻烦你?|帮我|你要){0,2}(?:记住(?![了密的])|记下(?!来?的)来?|记一下|牢记|别忘了)/;

/** It must begin a sentence or a clause: "I don't remember" asks for nothing. It runs to the end of its line. */
const PHRASE = new RegExp(String.raw`(?<=^[ \t*-]{0,6}|[.!?;,:] {1,4}|[。！？；，：])(?:${ASKING.source})(.*)`, 'gim');
const FOR_WHOM =
  /^[ ,]*(?:this )?(?:for |in )(me|myself|(?:the (?:whole )?)?team|everyone|this (?:session|conversation|chat)|this (?:workspace|project))(?=\s*[,:]| that )/i;
const LEAD_IN =
  /^(?:[\s,，:：—–]|\*\*|- )*(?:(?:this|that|these|the following|这一?点|这个|以下)\s*[,，:：]|that |of )?\s*/i;
const QUOTED = /```[^`]*(?:```|$)|^>.*/gm;
const SENTENCE_END = /(?<=[.!?] |[。！？])/;
const ENDS_IT = /^\s*(?:(?:now|then|next|and now|can you|could you)\b(?!\.\w)|现在|然后|接下来)|[?？吗么]\s*$/i;

const SCANNED_CHARS = 20_000;
const MOST = 5;

function scopeFor(whom: string | undefined, kind: MemoryKind, text: string): MemoryScope {
  if (whom && /^m/i.test(whom)) return 'personal';
  if (whom) return /team|everyone/i.test(whom) ? 'team' : /workspace|project/i.test(whom) ? 'workspace' : 'session';
  return kind === 'preference' && /\b(?:i|my)\b|我(?!们)/i.test(text) ? 'personal' : 'workspace';
}

/** Up to the first question or next request. After a colon, it goes on with the paragraph below. */
function statedIn(line: string, below: string, isPolite: boolean): string {
  const sentences = (isPolite ? line.replace(/\?/, '.').replace(/\.$/, '') : line)
    .replace(LEAD_IN, '')
    .split(SENTENCE_END);
  const end = sentences.findIndex((sentence, at) => ENDS_IT.test(at ? sentence : sentence.slice(-2)));
  const stated = sentences.slice(0, end < 0 ? undefined : end).join('');
  const goesOn = end < 0 && /[:：]\**\s*$/.test(line);
  return `${stated}\n${goesOn ? below.trim().split(/\n\s*\n/)[0] : ''}`.trim().replaceAll('\0', '').toWellFormed();
}

/** What a message asks to have remembered. */
export function phrasesIn(message: string): MemoryDraft[] {
  const said = message.slice(0, SCANNED_CHARS);
  const quoted = Array.from(said.matchAll(QUOTED), ({ index, 0: { length } }) => ({ from: index, to: index + length }));
  const drafts = Array.from(said.matchAll(PHRASE), ({ 0: whole, 1: rest = '', index }): MemoryDraft[] => {
    if (quoted.some(({ from, to }) => from <= index && index < to)) return [];
    const [forWhom = '', whom] = FOR_WHOM.exec(rest) ?? [];
    const isPolite = /^\w+ you/i.test(whole) && /^ that /i.test(rest);
    const text = statedIn(rest.slice(forWhom.length), said.slice(index + whole.length), isPolite);
    if (/^(?:this|that|it|\p{L})?[^\p{L}\p{N}]*$/iu.test(text) || text.length > MEMORY_LIMITS.textChars) return [];
    const isToDo = /^to (?!always|never)/i.test(text) || /^[^记]{0,6}别忘了/.test(whole);
    const kind = isToDo ? 'todo' : kindOf(text);
    return [{ scope: scopeFor(whom, kind, text), kind, text: text.replace(/^to /i, '') }];
  });
  return drafts.flat().slice(0, MOST);
}
