import { GEPA } from "../../bench/python.ts";
import type { Entrant } from "../entrant.ts";
import { runPeer } from "../peers/run.ts";

/** Room for a reflector's reply. A cell counts the replies that it did not hold. */
const REFLECTOR_TOKENS = 2048;

function gepaWith(name: string, reflector: object): Entrant {
  return {
    name,
    league: "text",
    enter: (contest) =>
      runPeer(contest, "run_gepa.py", [GEPA], {
        reflector: { temperature: 0.7, max_tokens: REFLECTOR_TOKENS, ...reflector },
        optimize: { seed: contest.terms.seed, cache_evaluation: true },
      }),
  };
}

export const gepa: Entrant = gepaWith("gepa", {});

/** A reply that is held to a fence ends where it opens a second one, though gepa can read a fence within a fence. */
export const gepaUnfenced: Entrant = gepaWith("gepa-unfenced", { response_format: { type: "text" } });

export const mipro: Entrant = {
  name: "miprov2",
  league: "turns",
  enter(contest) {
    const { seed, shown, calls } = contest.terms;
    // Twice the trials that the budget pays for, since one that repeats another is free.
    const trials = Math.ceil(2 * calls / contest.calibration.length);
    return runPeer(contest, "run_mipro.py", ["dspy==3.3.1", GEPA, "litellm==1.115.1", "optuna==5.1.0"], {
      reflector: { temperature: 1, max_tokens: REFLECTOR_TOKENS },
      optimizer: { auto: null, num_candidates: 6, max_bootstrapped_demos: 4, max_labeled_demos: shown, seed },
      compile: { num_trials: trials, minibatch: false },
    });
  },
};
