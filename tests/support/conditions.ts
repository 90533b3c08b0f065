// deno-lint-ignore-file no-explicit-any
// Conditions under which a verdict could mislead. Each makes whole runs on a scripted model, in which a new prompt is
// truly better by `lift` and is chosen whatever it scores. It gives the verdicts that a user would see.
import { defineOptimizer, exactMatch, ModelError, openRun, split, type Verdict } from "reflectory";
import { type Random, seeded } from "../../lib/statistics/random.ts";
import { families, familyOf } from "./families.ts";
import { completion, scratch, scripted, serve } from "./scripted.ts";

export const TEST = 100;

/** An optimizer that chooses this prompt. */
export const choosing = (prompt: string) =>
  defineOptimizer("choosing", (search) => search.step.chosen = search.admit({ main: prompt }, [0]).id, {
    iterations: 1,
    settings: prompt,
  });

export const rows = (name: string, n: number, more = (_: number) => ({})) =>
  Array.from(
    { length: n },
    (_, i) => ({ id: `${name}${i}`, input: `${name}${i}`, target: i % 2 ? "yes" : "no", ...more(i) }),
  );

export const dataWith = (test: any[]) => ({ train: rows("train", 2), calibration: rows("calibration", 2), test });

/** A run from the prompt "old" to the prompt "new", ready for its test. */
export async function chosen(folder: string, { prompt = "new", metric = exactMatch(), ...options }: any) {
  const task = { prompt: "old", metric };
  const run = await openRun(folder, {
    task,
    data: dataWith(rows("test", TEST)),
    optimizer: choosing(prompt),
    ...options,
  });
  return await run.finish();
}

/** What one trial is given. `luck` is a number from 0 to 1 that is the same for the same labels. */
interface Trial {
  lift: number;
  luck(...labels: string[]): number;
  random: Random;
  folder: string;
}

const partsOf = ({ messages }: any): [prompt: string, input: string] => [messages[0].content, messages[1].content];
const answer = (input: string, isRight: boolean) =>
  Number(input.match(/\d+$/)![0]) % 2 === Number(isRight) ? "yes" : "no";

/** The seed is right on 70%. Two prompts share their luck on four examples in ten, and differ on about a quarter. */
function isRight({ luck, lift }: Trial, prompt: string, input: string, bonus = 0) {
  const own = luck("shared", input) < 0.4 ? luck(input) : luck(prompt, input);
  return own < 0.7 + (prompt === "new" ? lift : 0) + bonus;
}

const usual = (trial: Trial, request: any, bonus = 0) => {
  const [prompt, input] = partsOf(request);
  return answer(input, isRight(trial, prompt, input, bonus));
};

const tested = async ({ folder }: Trial, options: any) => [await (await chosen(folder, options)).test()];

/** Scores rise a little under the new prompt, and on a `share` of the examples fall from nearly 1 to 0. */
const collapsing = (share: number, noise: number) => (trial: Trial) => {
  const { luck, lift } = trial, base = 0.97 - share - noise - lift / 2;
  const model = scripted((request) => {
    const [prompt, input] = partsOf(request), jitter = noise * (2 * luck(prompt, input) - 1);
    return `${prompt === "old" ? base + jitter : luck(input) < share ? 0 : (base + lift / 3) / (1 - share) + jitter}`;
  });
  return tested(trial, { model, metric: (reply: string) => Number(reply) });
};

/** The new prompt gets right whatever the search saw in another form. */
const memorising = (nearDuplicates: boolean) => (trial: Trial) => {
  const examples = families(100, 2, trial.random()), byInput = new Map(examples.map((one) => [one.input, one]));
  const data = split(examples, { sizes: [50, 50, TEST], nearDuplicates });
  const seen = new Set([...data.train, ...data.calibration].map(familyOf));
  const model = scripted((request) => {
    const [prompt, input] = partsOf(request), example = byInput.get(input)!, family = familyOf(example);
    return (prompt === "new" && seen.has(family)) || isRight(trial, prompt, family) ? example.target : "wrong";
  });
  return tested(trial, { model, data });
};

export const CONDITIONS: Record<string, (trial: Trial) => Promise<Verdict[]>> = {
  "Independent examples, a healthy server": (trial) =>
    tested(trial, { model: scripted((request) => usual(trial, request)) }),

  "The new prompt overflows on 8%, and makes that up on the rest": (trial) =>
    tested(trial, {
      model: scripted((request) => {
        const [prompt, input] = partsOf(request), isLong = trial.luck("long", input) < 0.08;
        if (isLong && prompt === "new") throw new ModelError("overflow", "The context is full");
        return isLong
          ? answer(input, true)
          : usual(trial, request, prompt === "new" ? (0.08 + 0.08 * trial.lift) / 0.92 : 0);
      }),
    }),

  async "A model 15 points better takes over, after the seed's replies are cached"(trial) {
    let name = "first";
    const model = scripted((request) => ({ text: usual(trial, request, name === "first" ? -0.15 : 0), model: name }));
    const cache = `${trial.folder}/replies.sqlite`;
    await (await chosen(`${trial.folder}/before`, { model, cache, prompt: "old" })).test();
    name = "second";
    return await tested(trial, { model, cache });
  },

  async "A burst of 30 empty replies"(trial) {
    const from = 2 + Math.floor(170 * trial.random());
    await using server = serve((body) =>
      server.requests.length > from && server.requests.length <= from + 30
        ? completion(null, { finish_reason: null })
        : usual(trial, body)
    );
    return await tested(trial, { model: server.model({ retries: 30, backoffMs: 0 }) });
  },

  "A stretch of 60 wrong replies"(trial) {
    const from = 2 + Math.floor(140 * trial.random());
    const model = scripted((request) =>
      model.requests.length > from && model.requests.length <= from + 60 ? "wrong" : usual(trial, request)
    );
    return tested(trial, { model });
  },

  "Each example comes twice, split at random": memorising(false),
  "The same, split with `nearDuplicates`": memorising(true),
  "Close scores, and a collapse on 1%": collapsing(0.01, 0.02),
  "Close scores, and a collapse on 3%": collapsing(0.03, 0.02),
  "Scores with no noise, and a collapse on 3.2%": collapsing(0.032, 0),
  "Noisy scores, and a collapse on 5%": collapsing(0.05, 0.1),

  async "Eight looks, by runs that share a cache"(trial) {
    const model = scripted((request) => usual(trial, request)), cache = `${trial.folder}/replies.sqlite`, verdicts = [];
    for (const prompt of ["a", "b", "c", "d", "e", "f", "g", "new"]) {
      verdicts.push(await (await chosen(`${trial.folder}/${prompt}`, { model, cache, prompt })).test());
    }
    return trial.lift > 0 ? verdicts.slice(-1) : verdicts;
  },

  "A label on 5%, and a prompt that nearly always gives the other"(trial) {
    const test = rows("test", TEST, (i) => ({ target: i % 20 ? "fine" : "fraud" }));
    const model = scripted((request) => {
      const [prompt, input] = partsOf(request), isFraud = Number(input.match(/\d+/)![0]) % 20 === 0;
      if (prompt === "new" && trial.lift === 0) return trial.luck(prompt, input) < 0.95 ? "fine" : "fraud";
      return !isFraud && isRight(trial, prompt, input) ? "fine" : "fraud";
    });
    return tested(trial, { model, data: dataWith(test) });
  },

  "Ten groups, in each of which the new prompt is up to 15 points better or worse"(trial) {
    const groupOf = (input: string) => `${Math.floor(Number(input.match(/\d+/)![0]) / 10)}`;
    const model = scripted((request) => {
      const [prompt, input] = partsOf(request);
      return usual(trial, request, prompt === "new" ? 0.3 * trial.luck("group", groupOf(input)) - 0.15 : 0);
    });
    return tested(trial, { model, data: dataWith(rows("test", TEST, (i) => ({ group: groupOf(`${i}`) }))) });
  },
};

/** The share of some trials of a condition in which a gain is claimed. */
export async function claimRate(name: string, lift: number, trials: number) {
  let claimed = 0;
  for (let seed = 0; seed < trials; seed++) {
    using folder = scratch();
    const random = seeded(name, lift, seed), drawn = new Map<string, number>();
    const luck = (...labels: string[]) => {
      const key = labels.join();
      if (!drawn.has(key)) drawn.set(key, seeded(name, lift, seed, key)());
      return drawn.get(key)!;
    };
    const verdicts = await CONDITIONS[name]({ lift, luck, random, folder: folder.path });
    claimed += Number(verdicts.some(({ finding }) => finding === "gain"));
  }
  return claimed / trials;
}
