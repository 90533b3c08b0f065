// The entrants that make no search.
import type { Example } from "reflectory";
import { inputText, targetText } from "../../../lib/examples/example.ts";
import type { Entrant } from "../entrant.ts";
import { answer } from "./answer.ts";

export const seed: Entrant = {
  name: "seed",
  league: "text",
  async enter(contest) {
    const { prompt } = contest.task;
    return { instruction: prompt, demonstrations: [], replies: await answer(contest, { prompt }), settings: {} };
  },
};

const pastedRow = (input: string, reply: string) => `Input: ${input}\nOutput: ${reply}`;

/** The seed, and then the first training rows, in the system message. */
export const pasted: Entrant = {
  name: "pasted",
  league: "text",
  async enter(contest) {
    const instruction = contest.task.prompt;
    const rows = contest.train.slice(0, contest.terms.shown);
    const prompt = [instruction, ...rows.map((row) => pastedRow(inputText(row.input), replyOf(row)))].join("\n\n");
    return {
      instruction,
      demonstrations: rows.map(({ id }) => id),
      replies: await answer(contest, { prompt }),
      settings: { row: pastedRow("{input}", "{target}") },
    };
  },
};

/** The same rows, each as a user's turn and the assistant's. */
export const turns: Entrant = {
  name: "turns",
  league: "turns",
  async enter(contest) {
    const { prompt } = contest.task;
    const rows = contest.train.slice(0, contest.terms.shown);
    const turns = rows.map((row) => ({ input: row.input, output: replyOf(row) }));
    return {
      instruction: prompt,
      demonstrations: rows.map(({ id }) => id),
      replies: await answer(contest, { prompt, turns }),
      settings: {},
    };
  },
};

function replyOf({ target }: Example): string {
  return [target].flat().map(targetText).join(", ");
}
