import { MEMORY_LIMITS, type MemoryDraft, type MemoryKind, type MemoryScope } from '@muster/contracts';

const KINDS: readonly [MemoryKind, RegExp][] = [
  [
    'todo',
    /^\W{0,3}(?:to[- ]?do\b|action item\b|待办)|\b(?:still (?:needs?|ha(?:ve|s)) to|remind (?:me|us) to|follow up on)\b|^(?:we|i) (?:need|have) to\b|还(?:需要|得)|别忘了|记得要?/i,
  ],
  [
    'decision',
    /^\W{0,3}decision\b|(?<!\b(?:not|never|n['’]t) (?:yet )?)\b(?:decided|agreed|chose|settled on|opted)\b|\b(?:we(?:['’]re| are) going with|we(?:['’]ll| will) (?:use|go with)|from now on)\b|(?<![未没]|没有)(?:决定|敲定|商定|约定)|从现在起|今后|以后(?:都|统一|一律)/i,
  ],
  [
    'preference',
    /\b(?:i|we) (?:always |usually |really |don['’]t )?(?:prefer|like|dislike|hate)\b|\bmy (?:preference|favou?rite)\b|喜欢|偏好|我习惯|我希望/i,
  ],
];

/** By its wording alone. */
export const kindOf = (text: string): MemoryKind => KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'fact';

const ASKING =
  /(?:(?:and|also|oh|ok|okay|please|(?:can|could|would) you),? ){0,3}(?:remember|keep in mind|bear in mind|make a note|note for (?:later|the future)|(?:don['’]t|do not) forget)\b(?![-./(]\w| (?:when|how|what|why|where|me)\b)|(?:另外|还有)?[，,]?(?:请你?|麻烦你?|帮我|你要){0,2}(?:记住(?![了密])|记下来?|记一下|牢记|别忘了)/;

/** It must begin a sentence: "I don't remember" asks for nothing. It runs to the end of its line. */
const PHRASE = new RegExp(String.raw`(?<=^[ \t*-]{0,6}|[.!?;] |[。！？；，])(?:${ASKING.source})(.*)`, 'gim');
const FOR_WHOM =
  /^[ ,]*(?:(?:this|that) )?(?:for |in )(me|myself|(?:the (?:whole )?)?team|everyone|this (?:session|conversation|chat)|this (?:workspace|project))\b/i;
const LEAD_IN = /^[\s,，:：]*(?:(?:this|that|the following|这一?点|这个)\s*[,，:：]|that |of )?\s*/i;
const QUOTED = /```[^`]*(?:```|$)|^>.*/gm;
const NEXT_REQUEST = /(?<=[.!] |[。！])(?:now|then|next|and now|can you|could you|现在|然后|接下来)/i;

const SCANNED_CHARS = 20_000;
const MOST = 5;

function scopeFor(whom: string | undefined, kind: MemoryKind, text: string): MemoryScope {
  if (whom && /^m/i.test(whom)) return 'personal';
  if (whom) return /team|everyone/i.test(whom) ? 'team' : /workspace|project/i.test(whom) ? 'workspace' : 'session';
  return kind === 'preference' && /\b(?:i|my)\b|我(?!们)/i.test(text) ? 'personal' : 'workspace';
}

/** What a message asks to have remembered. */
export function phrasesIn(message: string): MemoryDraft[] {
  const said = message.slice(0, SCANNED_CHARS).replace(QUOTED, '');
  const drafts = Array.from(said.matchAll(PHRASE), ({ 0: whole, 1: rest = '', index }): MemoryDraft[] => {
    const [forWhom = '', whom] = FOR_WHOM.exec(rest) ?? [];
    const onItsLine = rest.slice(forWhom.length).replace(LEAD_IN, '');
    // After a colon, it may stand on the lines below.
    const below = /[:：]\s*$/.test(rest)
      ? said
          .slice(index + whole.length)
          .trim()
          .split(/\n\s*\n/)[0]
      : '';
    const stated = (onItsLine || below || '').split(NEXT_REQUEST)[0]?.trim() ?? '';
    const isPolite = /^\w+ you/i.test(whole) && /^ that /i.test(rest);
    const isQuestion = /(?:[?？]|[吗么])$/.test(stated) && !isPolite;
    const text = stated.replace(/\?$/, '').replaceAll('\0', '').toWellFormed();
    if (isQuestion || /^(?:this|that|it|\p{L})?[^\p{L}\p{N}]*$/iu.test(text)) return [];
    if (text.length > MEMORY_LIMITS.textChars) return [];
    const isToDo = /^to (?!always|never)/i.test(text) || /^[^记]{0,6}别忘了/.test(whole);
    const kind = isToDo ? 'todo' : kindOf(text);
    return [{ scope: scopeFor(whom, kind, text), kind, text: text.replace(/^to /i, '') }];
  });
  return drafts.flat().slice(0, MOST);
}
