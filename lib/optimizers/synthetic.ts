import { z } from "zod";
import { inputKey } from "../examples/example.ts";
import { insistOnReply, rewrite } from "../reflection/reflect.ts";
import { wholePrompt } from "../reflection/templates.ts";
import { wordCount } from "../text/words.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { conclude } from "./parts/baseline.ts";
import { briefOf } from "./parts/nodes.ts";
import { type PresetOption, SHORT_PROMPT } from "./parts/presets.ts";
import { checkSettings, count, type ReflectorSettings, reflectorShape } from "./parts/settings.ts";
import type { Candidate } from "./step.ts";
import { invent, SAMPLES, TRIES } from "./synthetic/invent.ts";

/** The numbers of `syntheticRewrite()`. */
export interface SyntheticSettings extends ReflectorSettings {
  /** Synthetic examples to ask for: 30 by default. */
  examples: number;
  /** Rewrites to choose from: 5 by default. */
  rewrites: number;
  /** A rewrite's synthetic score is multiplied by exp(-penalty × words): 0.005 by default. */
  penalty: number;
}

const standard: SyntheticSettings = { examples: 30, rewrites: 5, penalty: 0.005, temperature: 0.7, maxTokens: 2048 };
const quick = { ...SHORT_PROMPT, temperature: 0.7, examples: 6, rewrites: 2 };

const shape = {
  examples: count,
  rewrites: count,
  penalty: z.number().nonnegative(),
  ...reflectorShape,
};

const TEMPLATE = "Rewrite the instruction so that it is easier to follow. Sort what it says into parts, such as the " +
  "goal, the rules and the form of a reply, and make each part exact. Lose none of its demands, and copy any " +
  "schema or list of labels as it stands.";

/**
 * A rewrite in the style of Promptomatix. The reflector rewrites the prompt without seeing any example, and the
 * rewrite that does best on examples that it has invented is chosen.
 *
 * ```ts
 * import { syntheticRewrite } from "reflectory";
 *
 * const optimizer = syntheticRewrite({ examples: 10, rewrites: 3 });
 * ```
 */
export function syntheticRewrite(options: Partial<SyntheticSettings> & PresetOption = {}): Optimizer {
  const settings = checkSettings("syntheticRewrite()", shape, { standard, quick }, options);
  const { examples, rewrites, maxWords } = settings;
  return defineOptimizer("synthetic-rewrite", (search) => iterate(search, settings), {
    guessesLimits: options.maxTokens === undefined,
    settings,
    iterations: 1,
    plan: ({ calibration, nodes }) => ({
      least: { evaluations: 0, reflections: rewrites * nodes },
      most: {
        evaluations: (1 + rewrites) * examples + calibration,
        reflections: rewrites * nodes + 2 * TRIES * examples,
      },
      shown: SAMPLES,
      maxWords,
    }),
  });
}

async function iterate(search: Iteration, settings: SyntheticSettings): Promise<void> {
  const { history, step } = search;
  step.parents.push(0);
  const children = await rewritten(search, settings);
  if (children.length === 0) return search.stop();

  const invented = await search.all(Array.from({ length: settings.examples }, (_, i) => invent(search, settings, i)));
  step.reflections.push(...invented.flatMap(({ records }) => records));
  const examples = [
    ...new Map(invented.flatMap(({ example }) => example ? [[inputKey(example), example] as const] : [])).values(),
  ];
  const [seed, ...scores] = await search.all(
    [history.candidates[0], ...children].map((candidate) => search.evaluate(candidate, examples, "synthetic")),
  );
  const worth = children.map(({ prompts }, i) =>
    (scores[i].score ?? 0) * Math.exp(-settings.penalty * wordCount(Object.values(prompts).join(" ")))
  );
  const at = worth.indexOf(Math.max(...worth));
  const { score, n } = scores[at];
  const { id, prompts } = children[at];
  step.measures = {
    "synthetic examples": n,
    ...score !== null && seed.score !== null && { "synthetic seed score": seed.score, "synthetic score": score },
  };
  const note = score === null
    ? `No synthetic example could be used, so the first rewrite, candidate ${id}, was taken.`
    : `Of ${children.length} rewritten, candidate ${id} did best on the synthetic examples (${n} of ${settings.examples} could be used).`;
  search.note(note);
  await conclude(search, [prompts]);
}

/** Each child has all its prompts rewritten. A prompt whose rewrite fails stays as it was. */
async function rewritten(search: Iteration, settings: SyntheticSettings): Promise<Candidate[]> {
  const { history, reflector, step } = search;
  const [seed] = history.candidates;
  const { temperature, maxTokens, maxWords } = settings;
  const drafts = await search.all(
    Array.from({ length: settings.rewrites }, (_, i) =>
      search.all(
        Object.keys(seed.prompts).map((node) => {
          const brief = { ...briefOf(search, seed, node), maxWords };
          const labels = ["synthetic", "rewrite", i, node];
          return rewrite(
            { reflector, node, brief, evidence: [], temperature, maxTokens, labels },
            wholePrompt(TEMPLATE),
          );
        }),
      )),
  );
  insistOnReply(drafts.flat());
  return [
    ...new Set(drafts.flatMap((draft) => {
      const changes = draft.flatMap(({ record, prompt }) => prompt === undefined ? [] : [[record.node, prompt]]);
      const child = changes.length > 0
        ? search.admit({ ...seed.prompts, ...Object.fromEntries(changes) }, [0])
        : undefined;
      step.reflections.push(
        ...draft.map(({ record }) => record.failure ? record : { ...record, candidate: child!.id }),
      );
      return child ?? [];
    })),
  ];
}
