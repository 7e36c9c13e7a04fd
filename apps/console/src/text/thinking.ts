/**
 * Some servers leave a model's reasoning at the start of its answer, between think tags. Where the prompt's template
 * holds the opening tag, the answer has only the closing one, on a line of its own.
 */
export function splitThinking(answer: string): { reasoning: string; text: string } {
  const opening = /^\s*<think>/.exec(answer)?.[0];
  const closing = (opening ? /<\/think>/ : /^<\/think>$/m).exec(answer);
  const reasoning = answer.slice(opening?.length ?? 0, closing?.index);
  const isQuoted = !opening && (!closing || /```|<think>/.test(reasoning));
  if (isQuoted) return { reasoning: '', text: answer };
  return { reasoning, text: closing ? answer.slice(closing.index + closing[0].length).trimStart() : '' };
}
