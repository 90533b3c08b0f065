import { z } from "zod";
import { codeOf, type Metric, TOLERANCE } from "../metrics/metric.ts";
import { isLostCall, ModelError } from "../models/model.ts";
import { objection } from "../reflection/brief.ts";
import { copiedSpans } from "../reflection/copies.ts";
import { type Case, type Observation, observations } from "../reflection/evidence.ts";
import { open } from "../reflection/reflect.ts";
import type { Optimizer, Search } from "../workflow/optimizer.ts";
import { emptyProposal, isScored, type Outcome, type Proposal, type Reflection } from "../workflow/step.ts";
import { DIAGNOSIS, type Dossier, flareMessages } from "./flare/message.ts";
import { readDiagnosed } from "./flare/reply.ts";

/** Settings of `flare()`. The defaults are the paper's. */
export interface FlareOptions {
  /** 40 by default. */
  iterations?: number;
  /** What the reflector is told to aim for: by default, the metric's own objective. */
  objective?: string;
  /** How many of the latest rewrites the reflector sees, with their scores: 3 by default. */
  history?: number;
  /** What it sees of each of those: by default, the whole prompt. */
  summarize?: (prompt: string) => string;
  /** The score from which an example is marked correct: 1 by default. */
  threshold?: number;
  /** Has the best prompt answer the validation set afresh in each iteration. Its score stays as it was. */
  refresh?: boolean;
  /** The reflector's temperature: 1 by default. */
  temperature?: number;
  /** The limit on the reflector's reply: 16,000 by default. */
  maxTokens?: number;
  /** A cap on a prompt's length. The reflector is told it, and longer rewrites are rejected. */
  maxWords?: number;
}

const settingsSchema = z.strictObject({
  iterations: z.int().nonnegative().default(40),
  objective: z.string().trim().min(1).optional(),
  history: z.int().nonnegative().default(3),
  summarize: z.custom<(prompt: string) => string>((f) => typeof f === "function", "expected a function").optional(),
  threshold: z.number().positive().max(1).default(1),
  refresh: z.boolean().default(false),
  temperature: z.number().nonnegative().default(1),
  maxTokens: z.int().positive().default(16_000),
  maxWords: z.int().positive().optional(),
});

type Settings = z.infer<typeof settingsSchema>;

/** The memo is the paper's history H: the latest rewrites, oldest first. */
const memoSchema = z.array(z.object({ candidate: z.int(), node: z.string() })).default([]);

/**
 * FLARE. In each iteration the reflector sees the whole training set and the best prompt's result on every calibration
 * example, gives a diagnosis and rewrites the prompt. The rewrite is kept if its calibration score is strictly higher.
 *
 * ```ts
 * import { flare } from "reflectory";
 *
 * const optimizer = flare({ iterations: 10, objective: "Never miss a complaint." });
 * ```
 */
export function flare(options: FlareOptions = {}): Optimizer {
  const { data: settings, error } = settingsSchema.safeParse(options);
  if (error) throw new RangeError(`Cannot set up FLARE:\n${z.prettifyError(error)}`);
  const { iterations, summarize, ...fixed } = settings;
  return {
    name: "flare",
    settings: { ...fixed, summarize: codeOf(summarize) },
    iterations,
    step: (search) => step(search, settings),
    plan({ train, calibration }) {
      const work = { evaluations: (settings.refresh ? 2 : 1) * calibration, reflections: 1 };
      return { least: work, most: work, shown: train + calibration, maxWords: settings.maxWords };
    },
  };
}

/** Lines 8 to 14 of the paper's Algorithm 1, less the test set. */
async function step(search: Search, settings: Settings): Promise<Proposal> {
  const { iteration, history, metric } = search;
  const best = history.candidates[history.chosen], stored = history.calibrations.get(best.id)!;
  const memo = memoSchema.parse(search.memo), step: Proposal = { ...emptyProposal(best.id, [best.id]), memo };
  if (isPerfect(stored)) return { ...step, done: true, note: "No rewrite can beat a perfect calibration score." };

  let { outcomes } = stored;
  if (settings.refresh) {
    const fresh = await search.evaluate(best, search.calibration, "refresh", iteration);
    step.evaluations.push({ candidate: best.id, purpose: "batch", ...fresh });
    outcomes = fresh.outcomes;
  }
  const nodes = Object.keys(best.prompts), node = nodes[(iteration - 1) % nodes.length];
  const { record, prompt } = await reflect(search, settings, node, outcomes);
  if (prompt === undefined) return { ...step, reflections: [record] };

  const child = history.admit(step, { ...best.prompts, [node]: prompt }, [best.id]);
  step.reflections.push({ ...record, candidate: child.id });
  // A prompt that was seen before keeps its score: scoring it again would let noise pass for an improvement.
  const scores = history.calibrations.get(child.id) ?? await search.calibrate(child);
  if (!history.calibrations.has(child.id)) step.evaluations.push(scores);
  step.memo = [...memo, { candidate: child.id, node }].slice(Math.max(0, memo.length + 1 - settings.history));
  step.chosen = history.best(step, metric);
  if (step.chosen === best.id) return step;
  return { ...step, accepted: [child.id], ...isPerfect(scores) && { done: true } };
}

function isPerfect({ score }: { score: number | null }): boolean {
  return score !== null && score >= 1 - TOLERANCE;
}

/** One call to the reflector. A reply that cannot be used spends the iteration; no reply at all does not. */
async function reflect(search: Search, settings: Settings, node: string, outcomes: readonly Outcome[]) {
  const { reflector, iteration, train, calibration } = search, { temperature, maxTokens } = settings;
  const seen = withWorking(search, outcomes), dossier = dossierOf(search, settings, node, seen);
  const record: Reflection = { purpose: "rewrite", node, evidence: [], messages: [] };
  // Evidence is cut by its marks, so that an example which passes the threshold goes before a wrong one.
  const evidence = seen.map((one) => dossier.marks.get(one.example.id)!.correct ? { ...one, score: 1 } : one);
  const reply = await open(
    { reflector, node, brief: dossier, evidence, temperature, maxTokens, labels: ["flare", iteration] },
    record,
    { temperature, maxTokens, format: { fenced: true, preface: DIAGNOSIS } },
    (cases: Case[]) => flareMessages(dossier, cases),
  ).catch((cause) => {
    if (!isLostCall(cause)) throw cause;
    const advice = cause.kind === "overflow"
      ? `The reflector's context cannot hold FLARE's ${train.length} training examples. Use fewer, or a larger model.`
      : "The reflector gave no reply. Run again to resume.";
    throw new ModelError("fatal", `${advice} ${cause.message}`, { cause });
  });
  const { diagnosis, prompt, failure } = readDiagnosed(reply), fault = failure ?? objection(prompt!, dossier);
  if (fault) return { record: { ...record, diagnosis, failure: fault } };
  const copies = copiedSpans(prompt!, [...train, ...calibration], dossier.prompt);
  return { record: { ...record, diagnosis, copies }, prompt };
}

/** In a workflow, a reply is shown with what each model node wrote, such as the query before an answer. */
function withWorking({ history, calibration }: Search, outcomes: readonly Outcome[]): Observation[] {
  const nodes = Object.keys(history.candidates[0].prompts), scored = outcomes.filter(isScored);
  return observations(scored, calibration).map((seen, i) => {
    const working = Object.entries(scored[i].trace).slice(0, -1).filter(([name]) => nodes.includes(name));
    const steps = working.map(([name, { text }]) => `Step "${name}": ${text}\n`).join("");
    return { ...seen, output: steps && `${steps}Final: ${seen.output}` || seen.output };
  });
}

function dossierOf(search: Search, settings: Settings, node: string, seen: readonly Observation[]): Dossier {
  const { history: { candidates, calibrations, chosen }, description, placeholders } = search;
  const { prompts } = candidates[chosen], metric: Pick<Metric, "aggregate" | "objective"> = search.metric;
  const { summarize = (prompt) => prompt, threshold, maxWords } = settings;
  const named = (name: string) => Object.keys(prompts).length > 1 ? name : undefined;
  return {
    description,
    placeholders,
    maxWords,
    prompt: prompts[node],
    node: named(node),
    objective: settings.objective ?? metric.objective ?? "Raise the score on inputs that you have not seen.",
    references: search.train,
    score: calibrations.get(chosen)!.score!,
    marks: new Map(
      seen.map((
        { example: { id, target }, score },
      ) => [id, { correct: score >= threshold - TOLERANCE, score, target }]),
    ),
    recent: memoSchema.parse(search.memo).map(({ candidate, node }) => {
      const { score, status } = calibrations.get(candidate)!, text = summarize(candidates[candidate].prompts[node]);
      return { node: named(node), text, score: status === "dropped" ? null : score };
    }),
  };
}
