import { MOST_PARTS, partsOf } from '@muster/features/sessions/rules';
import { questionOf, termsOf, wordsOf } from '@muster/search';
import type { TopicStep } from '../contract/values.ts';

/** What a conversation is about: the latest parts that kept to it, and what the last message said beside it. */
export interface Topic {
  parts: readonly string[];
  aside: readonly string[];
  /** The parts as they were when memories were last looked up for them. */
  searched: readonly string[];
}

export const NO_TOPIC: Topic = { parts: [], aside: [], searched: [] };

const CHANGE =
  /\b(?:(?:new|different|another|unrelated|separate|next) (?:topic|subject|question|matter)|(?:chang|switch)(?:e|ing)? (?:the |of )?(?:topics?|subjects?|gears)|on (?:an? )?(?:another|unrelated|different|separate) note|off[- ]topic|(?:talk about|on to|onto) something else)\b|^\W{0,3}unrelated\b|换(?:个|一个|一下)?(?:话题|问题)|(?:另一个|新的?|下一个)话题|另一个问题|说点别的|题外话|不说这个了/i;

/** They keep a conversation going, whatever it is about. */
const SMALL_TALK = new Set(termsOf('go ahead continue proceed sure good great fine right try now look sound work use'));

/** Of a part's words, so many must be the topic's. */
const SHARED = 0.15;

const tellingWords = (part: string): string[] => wordsOf(questionOf(part)).filter((word) => !SMALL_TALK.has(word));

/** Each message may keep to the last, and still the conversation ends up elsewhere. */
function hasDrifted(parts: readonly string[], searched: readonly string[]): boolean {
  const now = new Set(parts.flatMap(tellingWords));
  const then = new Set(searched.flatMap(tellingWords));
  return [...now].filter((word) => !then.has(word)).length > now.size / 2;
}

/** Two parts that are off the topic change it, as does saying so. One may be an aside, and waits for the next message. */
export function follow({ parts: earlier, aside, searched }: Topic, message: string): TopicStep {
  const parts = partsOf(message).filter((part) => tellingWords(part).length);
  if (!parts.length) return { topic: 'same', parts };
  const known = new Set(earlier.flatMap(tellingWords));
  const off = parts.filter((part) => {
    const words = tellingWords(part);
    return words.filter((word) => known.has(word)).length < words.length * SHARED;
  });
  if (!earlier.length || off.length > 1 || parts.some((part) => CHANGE.test(part))) return { topic: 'new', parts };
  if (!off.length)
    return { topic: hasDrifted([...earlier, ...parts].slice(-MOST_PARTS), searched) ? 'drifted' : 'same', parts };
  return aside.length
    ? { topic: 'new', parts: [...aside, ...parts].slice(-MOST_PARTS) }
    : { topic: 'aside', parts: off };
}

export function topicAfter(topic: Topic, { topic: step, parts }: TopicStep): Topic {
  if (step === 'aside') return { ...topic, aside: parts };
  if (!parts.length) return topic;
  const now = [...(step === 'new' ? [] : topic.parts), ...parts].slice(-MOST_PARTS);
  return { parts: now, aside: [], searched: step === 'same' ? topic.searched : now };
}
