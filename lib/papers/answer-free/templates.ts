// Each message opens with its fixed text, for a prefix cache. `answer` is given only in the answer-aware mode.

/** What the stages ask for. With `analysis`, a reply reasons before it gives its result. */
export interface Asks extends Record<"removal" | "rewriting" | "rating", string> {
  analysis?: boolean;
}

const METHOD = "Make it clear by filling in the background that it takes for granted, and by stating its " +
  "assumptions. Take whatever you add from the background. It must test the same knowledge, and have the same " +
  "answer. An expert who never sees the background must be able to answer it, so never refer to a text or a " +
  "passage. Let it be as long as that takes, and no longer. It must hold neither the answer nor anything that gives " +
  "the answer away.";

/** All that the paper's Appendices B, C and E ask for. */
export const ASKS: Asks = {
  analysis: true,
  removal: "Edit a passage, so that it no longer gives the answer to a question. Remove every mention of the answer, " +
    "and whatever would give it away. Change as little as will do that: keep all else, which will serve to make the " +
    "question clear, and add nothing. Begin with an analysis of where the passage gives the answer, openly or not.",
  rewriting: `Rewrite a question with the help of some background. ${METHOD} Begin with an analysis of what the ` +
    "question leaves unclear, what in the background settles that, and what must be kept out.",
  rating: "Rate a question from 1 to 10 in four ways, after an analysis of it and of its passage. clarity: 1 if it " +
    "cannot be understood without the passage, and 10 if it stands alone, however hard its subject. difficulty: 10 " +
    "only if it takes a specialist's deep understanding. groundedness: 10 if the passage holds all that the question " +
    "and its answer rest on, and less the more must come from elsewhere. giveaway: 1 if the question holds none of " +
    "the information that is needed to answer it, and 10 if it holds all of that, in whatever words.",
};

/** What ends the message of the one call that both rewrites and answers. */
export const SINGLE_CALL = `First rewrite the question with the help of the background before it. ${METHOD} Then ` +
  'answer your rewrite. All that was said above of the reply\'s form holds for the field "answer" alone. The reply ' +
  'itself is JSON: {"question": "the new question", "answer": "your answer, in that form"}';

/** The words that hold the place of a stage's result, in the form of its reply. */
export const BLANKS = { passage: "the edited passage", question: "the new question" } as const;

const field = (name: string, text?: string) => text === undefined ? [] : [`<${name}>\n${text}\n</${name}>`];

function opening(asks: Asks, stage: Exclude<keyof Asks, "analysis">, fields: string): string {
  return `${asks[stage]} Reply in JSON: {${asks.analysis ? '"analysis": "a few sentences", ' : ""}${fields}}`;
}

/** Asks for a passage without the answer to a question. */
export function removal(asks: Asks, question: string, passage: string, answer?: string): string[] {
  return [
    opening(asks, "removal", `"passage": "${BLANKS.passage}"`),
    ...field("passage", passage),
    ...field("question", question),
    ...field("answer", answer),
  ];
}

/** Asks for a clearer question, with the rewriter's own answer to it. */
export function rewriting(asks: Asks, question: string, background: string, answer?: string): string[] {
  const fields = `"question": "${BLANKS.question}", "answer": "your answer to it, in a few words", ` +
    '"explanation": "why, in one sentence"';
  return [
    opening(asks, "rewriting", fields),
    ...field("background", background),
    ...field("question", question),
    ...field("answer", answer),
  ];
}

/** Asks for the ratings of one question. The original and its rewrite get the same message. */
export function rating(asks: Asks, question: string, passage: string, answer?: string): string[] {
  return [
    opening(asks, "rating", '"clarity": n, "difficulty": n, "groundedness": n, "giveaway": n'),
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
