import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { isSuccess } from "../metrics/metric.ts";
import { successors } from "../program/graph.ts";
import type { Prompts } from "../program/nodes.ts";
import { isScored, outputText, type Scored, textsOf } from "../program/outcome.ts";
import { withoutTurns } from "../program/turns.ts";
import type { JsonAnswer } from "../reflection/inquire.ts";
import { insistOnReply } from "../reflection/reflect.ts";
import { sample } from "../statistics/random.ts";
import { counted } from "../text/numbers.ts";
import { wordCount } from "../text/words.ts";
import { defineOptimizer } from "./define.ts";
import { claimsOf } from "./gtbp/claims.ts";
import type { Context } from "./gtbp/consult.ts";
import { initialize } from "./gtbp/initialize.ts";
import { isSame } from "./gtbp/node.ts";
import { allowance, type Schedule } from "./gtbp/schedule.ts";
import { leadsToPrompt, propagate, type Propagated } from "./gtbp/targets.ts";
import { update } from "./gtbp/update.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { labelledReply } from "./parts/demonstrations.ts";
import { type PresetOption, SHORT_REPLY } from "./parts/presets.ts";
import { checkSettings, count, type ReflectorSettings, reflectorShape } from "./parts/settings.ts";
import type { Candidate } from "./step.ts";
import { isApp } from "../program/nodes.ts";

/** The numbers of GTBP. */
export interface GtbpSettings extends Schedule, ReflectorSettings {
  iterations: number;
  /** Training examples in each iteration. */
  batch: number;
  /** Where the first claims come from: the reflector writes them from "data", or they are the lines of your "prompts". */
  start: "data" | "prompts";
  /** How many claims it writes for each prompt. This is the first edit budget too, unless `edits` is given. */
  claims: number;
  /** Infers no targets for an example that is already right: each node's output is its target. */
  skipCorrect: boolean;
  /** The "last" iterate, as in the paper, or the "best" on calibration, which costs a calibration of each. */
  choose: "last" | "best";
}

/** Settings of `gtbp()`. */
export type GtbpOptions = Partial<GtbpSettings> & PresetOption;

const standard = {
  iterations: 15,
  batch: 15,
  claims: 10,
  addEvery: 4,
  decayEvery: 4,
  temperature: 1,
  maxTokens: 4096,
  start: "data",
  skipCorrect: false,
  choose: "last",
};
const quick = { iterations: 4, batch: 3, claims: 3, addEvery: 2, decayEvery: 1, ...SHORT_REPLY, skipCorrect: true };

const shape = {
  iterations: z.int().nonnegative(),
  batch: count,
  start: z.enum(["data", "prompts"]),
  claims: count,
  edits: count.optional(),
  addEvery: count,
  decayEvery: count,
  skipCorrect: z.boolean(),
  choose: z.enum(["last", "best"]),
  ...reflectorShape,
};

/**
 * Graph-based target back-propagation. It infers what each node should have said, from the output back, and edits a
 * few claims of each prompt to bring that about.
 *
 * ```ts
 * import { gtbp } from "reflectory";
 *
 * const optimizer = gtbp({ iterations: 30, choose: "best" });
 * ```
 */
export function gtbp(options: GtbpOptions = {}): Optimizer {
  const given = checkSettings("gtbp()", shape, { standard, quick }, options);
  const settings = { ...given, edits: given.edits ?? given.claims };
  const { iterations, ...fixed } = settings;
  return defineOptimizer("gtbp", (search) => improve(search, settings), {
    guessesLimits: options.maxTokens === undefined,
    settings: fixed,
    iterations,
    plan({ train, calibration, nodes, parts }) {
      if (isApp(parts)) {
        throw new TypeError(
          "GTBP passes targets back along a graph, and a program() declares none: its calls may differ from one input to " +
            "the next. Use another optimizer, or declare the steps with workflow().",
        );
      }
      const batch = Math.min(train, settings.batch);
      const checks = settings.choose === "best" ? calibration : 0;
      const reached = Object.keys(parts).filter((name) => leadsToPrompt(parts, name));
      const inversions = reached.filter((name) => parts[name].needs.some((need) => reached.includes(need))).length;
      const merges = reached.filter((name) => successors(parts, name).length > 1).length;
      const most = { evaluations: batch + checks, reflections: batch * (inversions + merges) + nodes };
      return {
        least: { evaluations: batch, reflections: settings.skipCorrect ? 0 : batch * inversions + nodes },
        most,
        first: settings.start === "data" ? { evaluations: checks, reflections: nodes } : undefined,
        shown: batch * (inversions + merges + nodes) / most.reflections,
        maxWords: settings.maxWords,
      };
    },
  });
}

/** `stage` counts GTBP's own iterations, so that the schedule starts afresh in a fork from another optimizer. */
const memoSchema = z.object({ stage: count, iterate: z.int().nonnegative() }).optional();

async function improve(search: Iteration, settings: GtbpSettings): Promise<void> {
  const { history, iteration, metric, step } = search;
  const context: Context = { ...settings, search };
  const memo = memoSchema.parse(search.memo);
  const stage = (memo?.stage ?? 0) + 1;
  const edits = history.steps.slice(history.steps.findLastIndex(({ kind }) => kind === "search") + 1);
  const edited = edits.some(({ accepted }) => accepted.includes(history.chosen));
  let iterate = history.candidates[memo && !edited ? memo.iterate : history.chosen];
  step.parents.push(iterate.id);
  const moveTo = (prompts: Prompts, answers: readonly JsonAnswer<unknown>[]) => {
    if (answers.length > 0) insistOnReply(answers);
    const next = search.admit(prompts, [iterate.id]);
    step.reflections.push(
      ...answers.map(({ record, value }) => ({ ...record, candidate: value ? next.id : undefined })),
    );
    if (next.id !== iterate.id) step.accepted.push(next.id);
    iterate = next;
  };

  if (settings.start === "data" && !memo && iterate.id === 0) {
    const start = { ...settings, reference: (example: Example) => labelledReply(example, metric) };
    const { prompts, answers } = await initialize(context, iterate.prompts, start);
    moveTo(prompts, answers);
  }

  const examples = sample(search.train, settings.batch, search.random("batch", iteration));
  const { prompts } = iterate;
  const batch = await search.evaluate(iterate, examples);
  step.evaluations.push({ candidate: iterate.id, purpose: "batch", ...batch });
  const passages = await search.all(
    batch.outcomes.flatMap((outcome, i) =>
      isScored(outcome) ? [backward(context, settings, iterate, examples[i], outcome)] : []
    ),
  );
  const inferences = passages.flatMap(({ answers }) => answers);
  if (inferences.length > 0) insistOnReply(inferences);
  reportLost(search, inferences);
  step.reflections.push(...inferences.map(({ record }) => record));
  step.targets = Object.fromEntries(passages.map(({ example, targets }) => [example.id, targets]));

  const allowed = allowance(settings, stage);
  const updates = await search.all(
    Object.keys(withoutTurns(prompts)).flatMap((node) => {
      const signals = passages.filter(({ targets }) => Object.hasOwn(targets, node));
      const content = settings.skipCorrect &&
        signals.every(({ outcome, targets }) => isSuccess(outcome) || isSame(outcome.trace[node].text, targets[node]));
      return signals.length === 0 || content ? [] : [update(context, prompts, node, signals, allowed)];
    }),
  );
  const made = updates.flatMap(({ record: { node }, value }) => value ? [{ node, ...value }] : []);
  moveTo({ ...prompts, ...Object.fromEntries(made.map(({ node, prompt }) => [node, prompt])) }, updates);

  if (settings.choose === "best") {
    const candidates = [...history.candidates, ...step.candidates];
    for (const id of new Set([step.parents[0], ...step.accepted])) {
      if (!history.calibrations.has(id)) step.evaluations.push(await search.calibrate(candidates[id]));
    }
  }
  const whole = Object.values(iterate.prompts).join("\n");
  step.chosen = settings.choose === "best" ? history.best(step, metric) : iterate.id;
  search.remember({ stage, iterate: iterate.id });
  step.measures = {
    budget: allowed.budget,
    claims: claimsOf(whole).length,
    words: wordCount(whole),
    edits: made.reduce((sum, { made }) => sum + made, 0),
    refused: made.reduce((sum, { refused }) => sum + refused.length, 0),
    mostEdits: Math.max(0, ...made.map(({ made }) => made)),
    mostShare: Math.max(0, ...made.map(({ made, prompt }) => made / claimsOf(prompt).length)),
  };
}

/** A backward step with no usable reply leaves the nodes before it with nothing to learn from that example. */
function reportLost(search: Iteration, inferences: readonly JsonAnswer<unknown>[]): void {
  const lost = inferences.filter(({ value }) => value === undefined);
  if (lost.length === 0) return;
  const { failure } = lost[0].record;
  search.note(`${lost.length} of ${counted(inferences.length, "backward step")} gave no target. ${failure}`);
  search.notify("Some backward steps gave no target, so earlier nodes learn from fewer examples. Each step says why.");
}

/** The output's target is the right answer. Where an example has none, the metric's feedback says what was wanted. */
async function backward(
  context: Context,
  { skipCorrect }: GtbpSettings,
  { prompts }: Candidate,
  example: Example,
  outcome: Scored,
): Promise<Propagated> {
  const { nodes, metric } = context.search;
  const last = Object.keys(nodes).at(-1)!;
  const output = outputText(outcome);
  if (skipCorrect && isSuccess(outcome)) {
    return { example, outcome, targets: { ...textsOf(outcome.trace), [last]: output }, answers: [] };
  }
  const target = await labelledReply(example, metric) ??
    (isSuccess(outcome) ? output : `(One that meets this criticism: ${outcome.feedback ?? "the output was wrong."})`);
  return propagate(context, prompts, { example, outcome, targets: { [last]: target } });
}
