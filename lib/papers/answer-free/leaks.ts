import { triviaForm } from "../../metrics/answers.ts";

/** Answers that are too common as words for a match to mean anything. */
const CLOSED = ["", "yes", "no", "maybe", "true", "false"];

/**
 * Whether a text holds one of the answers, as whole words and whatever their case, articles and punctuation. It is
 * null if that cannot tell: the answer is yes or no, or is in the question itself.
 */
export function leaks(text: string, question: string, answers: readonly string[]): boolean | null {
  const forms = answers.map(triviaForm).filter((form) => !CLOSED.includes(form));
  const holds = (whole: string) => forms.some((form) => ` ${triviaForm(whole)} `.includes(` ${form} `));
  return forms.length === 0 || holds(question) ? null : holds(text);
}
