import {
  bestPractices,
  bootstrapFewShot,
  fewShot,
  flare,
  gepa,
  gtbp,
  jointSearch,
  type Optimizer,
  paretoSearch,
  raceSearch,
  racing,
  strategies,
  syntheticRewrite,
  zeroShot,
} from "../mod.ts";
import type { GepaBudget } from "../optimizers/gepa/budget.ts";
import type { Preset } from "../optimizers/parts/presets.ts";
import { lookUp } from "../optimizers/parts/settings.ts";

/** The flags that belong to some optimizers and not to others. */
interface Tuning {
  iterations?: number;
  budget?: string;
  shots?: number[];
  racing?: boolean;
  "reflector-max-tokens"?: number;
  "max-words"?: number;
}

/** Their names. */
export const TUNING = ["iterations", "budget", "shots", "racing", "reflector-max-tokens", "max-words"] as const;

/** An optimizer, and the hidden nodes that it wants before the prompt. */
export interface Method {
  optimizer: Optimizer;
  hidden?: number;
}

interface Recipe {
  takes: (keyof Tuning)[];
  make(tuning: Tuning, common: { preset: Preset; maxTokens?: number; maxWords?: number }): Method;
}

const searches: Record<string, Recipe> = {
  joint: {
    takes: ["iterations"],
    make: ({ iterations }, common) => ({ optimizer: jointSearch({ ...common, iterations }) }),
  },
  race: {
    takes: ["iterations"],
    make: ({ iterations }, common) => ({
      optimizer: raceSearch({ ...common, iterations }),
    }),
  },
  ...Object.fromEntries(
    Object.values(strategies).map((strategy): [string, Recipe] => [strategy.name, {
      takes: ["iterations", "racing"],
      make: ({ iterations }, common) => ({ optimizer: paretoSearch({ strategy, ...common, iterations }) }),
    }]),
  ),
  gepa: {
    takes: ["iterations", "budget", "racing"],
    make({ iterations, budget }, common) {
      const size = (/^\d+$/.test(budget ?? "") ? Number(budget) : budget) as GepaBudget | undefined;
      // A budget that is asked for is spent in full, whatever the preset's iterations.
      return {
        optimizer: gepa({ ...common, budget: size, iterations: iterations ?? (budget ? Infinity : undefined) }),
      };
    },
  },
  flare: {
    takes: ["iterations", "racing"],
    make: ({ iterations }, common) => ({
      optimizer: flare({ ...common, iterations }),
    }),
  },
  gtbp: {
    takes: ["iterations"],
    make: ({ iterations }, common) => ({
      optimizer: gtbp({ ...common, iterations }),
      hidden: common.preset === "quick" ? 1 : 2,
    }),
  },
};

const baselines: Record<string, Recipe> = {
  "zero-shot": { takes: [], make: () => ({ optimizer: zeroShot() }) },
  "few-shot": { takes: ["shots", "racing"], make: ({ shots }) => ({ optimizer: fewShot({ sizes: shots }) }) },
  "bootstrap-few-shot": { takes: [], make: () => ({ optimizer: bootstrapFewShot() }) },
  "synthetic-rewrite": {
    takes: [],
    make: (_, common) => ({
      optimizer: syntheticRewrite(common),
    }),
  },
  "best-practices": { takes: [], make: (_, common) => ({ optimizer: bestPractices(common) }) },
};

/** The optimizer of a command that names none. */
export const DEFAULT = "joint";

/** The names that `--optimizer` takes. */
export const SEARCHES = Object.keys(searches);
export const BASELINES = Object.keys(baselines);

/** The method that some flags ask for. A flag that it would ignore is refused. */
export function methodOf(flags: Tuning & { optimizer?: string; preset: string }): Method {
  const { optimizer: name = DEFAULT, "reflector-max-tokens": maxTokens, "max-words": maxWords } = flags;
  const { takes, make } = lookUp({ ...searches, ...baselines }, name, "optimizer");
  const ofReflector = name.endsWith("-shot") ? [] : ["reflector-max-tokens", "max-words"];
  const idle = TUNING.find((flag) => flags[flag] !== undefined && ![...takes, ...ofReflector].includes(flag));
  if (idle) throw new Error(`--${idle} does not apply to ${name}`);
  const preset = lookUp<Preset>({ standard: "standard", paper: "paper", quick: "quick" }, flags.preset, "preset");
  const method = make(flags, { preset, maxTokens, maxWords });
  return flags.racing ? { ...method, optimizer: racing(method.optimizer) } : method;
}
