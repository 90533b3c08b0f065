// What version 0.1.0 asked. An experiment that it began goes on with these words, so that its cached replies serve.
import type { Asks } from "./templates.ts";

/** It is also in the seed prompt of `rewriteThenAnswer()`, by which stored runs are known. */
export const AIMS = "It must ask for the same thing and have the same answer. Next, it must make sense to a reader " +
  "who has never seen the background, so name whatever it is about. Last, keep it short. It must not state or hint " +
  "at the answer.";

/** The opening of each stage's message. */
export const FORMER_ASKS: Asks = {
  removal:
    "Edit a passage, so that a reader can no longer find the answer to a question in it, or work it out from it. " +
    "Take out or blur the words that give the answer. Keep the background as it is, and add nothing.",
  rewriting: `Rewrite a question with the help of some background. ${AIMS}`,
  rating:
    "Rate a question from 1 (not at all) to 10 (wholly) in four ways. clarity: it has one meaning, even without the " +
    "passage. difficulty: it is hard to answer without the passage. groundedness: the passage supports all that it " +
    "says. giveaway: 1 if its answer is nowhere in its own words, and 10 if it states the answer itself.",
};

/** What followed the task's prompt in the single call. */
export const FORMER_SINGLE_CALL =
  `First rewrite the question with the help of the background before it. ${AIMS} Then answer ` +
  'your rewrite. Reply in JSON: {"question": "the new question", "answer": "the answer alone"}';
