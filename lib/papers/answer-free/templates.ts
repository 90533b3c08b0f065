// Each message opens with its fixed text, for a prefix cache. `answer` is given only in the answer-aware mode.

const field = (name: string, text?: string) => text === undefined ? [] : [`<${name}>\n${text}\n</${name}>`];

/** Asks for a passage without the answer to a question. */
export function removal(question: string, passage: string, answer?: string): string[] {
  return [
    "Edit a passage, so that a reader can no longer find the answer to a question in it, or work it out from it. " +
    "Take out or blur the words that give the answer. Keep the background as it is, and add nothing. " +
    'Reply in JSON: {"passage": "the edited passage"}',
    ...field("passage", passage),
    ...field("question", question),
    ...field("answer", answer),
  ];
}

/** What makes a good rewrite, in order of importance. */
export const AIMS = "It must ask for the same thing and have the same answer. Next, it must make sense to a reader " +
  "who has never seen the background, so name whatever it is about. Last, keep it short. It must not state or hint " +
  "at the answer.";

/** Asks for a clearer question, with the rewriter's own answer to it. */
export function rewriting(question: string, background: string, answer?: string): string[] {
  return [
    `Rewrite a question with the help of some background. ${AIMS} Reply in JSON: {"question": "the new question", ` +
    '"answer": "your answer to it, in a few words", "explanation": "why, in one sentence"}',
    ...field("background", background),
    ...field("question", question),
    ...field("answer", answer),
  ];
}

/** Asks for the ratings of one question. The original and its rewrite get the same message. */
export function rating(question: string, passage: string, answer?: string): string[] {
  return [
    "Rate a question from 1 (not at all) to 10 (wholly) in four ways. clarity: it has one meaning, even without the " +
    "passage. difficulty: it is hard to answer without the passage. groundedness: the passage supports all that it " +
    "says. giveaway: 1 if its answer is nowhere in its own words, and 10 if it states the answer itself. " +
    'Reply in JSON: {"clarity": n, "difficulty": n, "groundedness": n, "giveaway": n}',
    ...field("passage", passage),
    ...field("question", question),
    ...field("answer", answer),
  ];
}

/** Asks how near a rewrite is to its original, and whether the rewriter's own answer holds. */
export function comparison(
  original: string,
  rewrite: { question: string; answer: string; explanation: string },
  passage: string,
  answer?: string,
): string[] {
  const answers = answer !== undefined;
  return [
    "Compare a new question with the original. questionSimilarity, from 1 (unrelated) to 10 (the same): they ask for " +
    `the same thing. ${answers ? "answerSimilarity, from 1 to 10: their answers mean the same. " : ""}` +
    "answerCorrect: by the passage, the new answer is right. explanationCorrect: so is its explanation. Reply in JSON: " +
    `{"questionSimilarity": n, ${answers ? '"answerSimilarity": n, ' : ""}"answerCorrect": true or false, ` +
    '"explanationCorrect": true or false}',
    ...field("passage", passage),
    ...field("original-question", original),
    ...field("original-answer", answer),
    ...field("new-question", rewrite.question),
    ...field("new-answer", rewrite.answer),
    ...field("explanation", rewrite.explanation),
  ];
}

/** The prompt that has one call both rewrite and answer. */
export const SINGLE_CALL =
  `First rewrite the question with the help of the background before it. ${AIMS} Then answer ` +
  'your rewrite. Reply in JSON: {"question": "the new question", "answer": "the answer alone"}';
