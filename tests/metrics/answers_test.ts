import assert from "node:assert/strict";
import { answerF1, finalAnswer, triviaForm, YES_NO } from "../../lib/metrics/answers.ts";

const graded = (reply: string, target: unknown) =>
  answerF1({ closed: YES_NO }).score(reply, { id: "1", input: "?", target });

Deno.test("the final answer is the last one marked, or else the whole reply", () => {
  assert.equal(finalAnswer("Answer: Orn?\nNo. **Final answer:** **Pell**\nHope that helps."), "Pell");
  assert.equal(finalAnswer("Answer: Orn. No, answer: Pell"), "Pell");
  assert.equal(finalAnswer("**Answer**:\n\nPell"), "Pell");
  assert.equal(finalAnswer(" Pell, on the Wend "), "Pell, on the Wend");
});

Deno.test("yes and no earn all or nothing, on either side", async () => {
  assert.equal((await graded("Yes!", "yes")).score, 1);
  assert.deepEqual(await graded("yes it is", "yes"), {
    score: 0,
    feedback: 'The right answer is "yes". The answer must be that word and nothing else.',
  });
  assert.equal((await graded("no", "No Mill Lane")).score, 0);
  assert.equal((await graded("no mill", "No Mill Lane")).score, 0.8);
  assert.equal((await graded("no lane", ["no", "Mill Lane"])).score, 0.5);
});

Deno.test("TriviaQA's form parts words at punctuation", () => {
  assert.equal(triviaForm("The X-ray of O’Neill_Jr."), "x ray of o neill jr");
});
