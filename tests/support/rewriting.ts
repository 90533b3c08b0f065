// deno-lint-ignore-file no-explicit-any
import { exactMatch, runRewriting } from "reflectory";
import { scripted } from "./scripted.ts";

// A toy quiz. A question does not say which mill it is about, its context does, and the answerer knows every mill.

export const mills = (n = 12) =>
  Array.from({ length: n }, (_, i) => ({
    id: `${i}`,
    input: { question: `What does it grind (${i})?`, context: `Mill ${i} is old. It grinds grain${i}.` },
    target: [`grain${i}`],
  }));

export const quiz = { prompt: "Answer.", template: "{input}\n\nBe brief.", metric: exactMatch() };
export const textOf = (request: any) => request.messages.map(({ content }: any) => content).join("\n");
export const tagged = (request: any, name: string) =>
  textOf(request).match(new RegExp(`<${name}>\n([^]*?)\n</${name}>`))?.[1];
export const stageOf = (request: any) => textOf(request).match(/^(Edit|Rewrite|Rate|Compare) a /)?.[1];

/** The rewriter and the judge. `changes` may alter the reply of a stage. */
export function staff(request: any, changes: any = {}) {
  const stage = stageOf(request), question = tagged(request, "question");
  const reply = {
    Edit: () => ({ passage: tagged(request, "passage").replace(/ It grinds.*/, "") }),
    Rewrite: () => ({
      question: `What does ${tagged(request, "background").match(/Mill \d+/)} grind?`,
      answer: "rye",
      explanation: "A guess.",
    }),
    Rate: () => ({ clarity: question.includes("Mill") ? 9 : 3, difficulty: 5, groundedness: 8, giveaway: 2 }),
    Compare: () => ({ questionSimilarity: 9, answerSimilarity: 8, answerCorrect: false, explanationCorrect: true }),
  }[stage as "Edit"]();
  const change = changes[stage]?.(request);
  return typeof change === "string" ? change : JSON.stringify({ ...reply, ...change });
}

/** Copies an answer that it is shown, and otherwise needs the mill's name in the question itself. */
export function answerer(request: any) {
  const text = textOf(request), mill = text.match(/does Mill (\d+)/)?.[1];
  const answer = text.match(/grain\d+/)?.[0] ?? (mill ? `grain${mill}` : "unknown");
  return text.includes("First rewrite")
    ? JSON.stringify({ question: "Which?", answer: text.includes("Mill 0 ") ? "grain0" : answer })
    : answer;
}

export const toyRewriting = (folder: string, options: any = {}) =>
  runRewriting(folder, {
    datasets: { mills: { task: quiz, examples: mills() } },
    rewriter: scripted((request) => staff(request)),
    models: [scripted(answerer)],
    ...options,
  });
