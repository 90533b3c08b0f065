import { jointSearch } from "reflectory";
import type { JointMemo } from "../../../lib/optimizers/joint/memo.ts";
import { turnsOf } from "../../../lib/program/turns.ts";
import type { Entrant, League } from "../entrant.ts";
import { answer } from "./answer.ts";
import { search } from "./search.ts";

/** `jointSearch()` with its preset for an embedded reflector, and so many iterations that the budget ends it. */
function entrant(name: string, league: League): Entrant {
  return {
    name,
    league,
    async enter(contest) {
      const settings = { preset: "quick", iterations: contest.terms.calls } as const;
      const task = { ...contest.task, demonstrations: league === "turns" ? "turns" : "inline" } as const;
      const { best, steps } = await search({ ...contest, task }, jointSearch(settings));
      const { prompt, prompts, demonstrations = [] } = best;
      const changes = (steps.at(-1)!.memo as JointMemo | undefined)?.record;
      const replies = await answer(contest, { prompt, turns: turnsOf(prompts, "main") });
      return { instruction: prompt, demonstrations, replies, settings, changes };
    },
  };
}

export const joint = entrant("joint", "text");
export const jointTurns = entrant("joint-turns", "turns");
