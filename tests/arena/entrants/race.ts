import { raceSearch } from "reflectory";
import type { Entrant } from "../entrant.ts";
import { answer } from "./answer.ts";
import { search } from "./search.ts";

/** `raceSearch()` with its preset for an embedded reflector, and so many iterations that the budget ends it. */
export const race: Entrant = {
  name: "race",
  league: "text",
  async enter(contest) {
    const settings = { preset: "quick", iterations: contest.terms.calls } as const;
    const { best: { prompt } } = await search(contest, raceSearch(settings));
    return { instruction: prompt, demonstrations: [], replies: await answer(contest, { prompt }), settings };
  },
};
