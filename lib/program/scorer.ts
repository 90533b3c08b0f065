import type { Example } from "../examples/example.ts";
import { type Metric, quoted, type Score, type ScoringContext, TOLERANCE } from "../metrics/metric.ts";
import { type ChatRequest, isLostCall, type Model, ModelError } from "../models/model.ts";
import type { Session } from "../models/session.ts";
import { isScored, type Outcome, type Scores, scoresOf } from "../optimizers/step.ts";
import { type Cost, count, type Role } from "./cost.ts";
import { forward, type Output, type Prompts, textsOf } from "./forward.ts";
import type { Program } from "./task.ts";

/** All that it takes to score prompts. */
export interface Bench extends Program {
  model: Model;
  /** The model that a judge asks, unless it has its own. */
  reflector: Model;
  session: Session;
}

/** How far an evaluation has come. */
export interface Progress {
  done: number;
  total: number;
  /** The mean score so far. */
  mean?: number;
}

/** How an evaluation goes. */
export interface Pass {
  draw: string;
  /** Earlier outcomes on the same examples. Those that have a score are kept, and not asked for again. */
  known?: readonly Outcome[];
  progress?: (progress: Progress) => void;
  /** Each reply is added to this. */
  cost?: Cost;
}

/** Fewer examples than this cannot tell a server that is down from a few that always fail. */
const FEW = 5;

/** Scores prompts on examples. An example that cannot be answered is unscored, but a server that is down stops the work. */
export async function score(bench: Bench, prompts: Prompts, examples: readonly Example[], pass: Pass): Promise<Scores> {
  const known = new Map(pass.known?.filter(isScored).map((outcome) => [outcome.example, outcome]));
  const outages = new Set<number>();
  let done = 0, n = 0, sum = 0;
  pass.progress?.({ done, total: examples.length });
  const outcomes = await bench.session.all(examples.map(async (example, i): Promise<Outcome> => {
    let outcome: Outcome;
    try {
      outcome = known.get(example.id) ?? await answer(bench, prompts, example, pass);
    } catch (error) {
      if (!isLostCall(error)) throw error;
      if (error.kind === "outage" && isDown(outages.add(i), examples.length)) {
        throw new ModelError("fatal", `The server seems to be down. Run again to resume. ${error.message}`, {
          cause: error,
        });
      }
      outcome = { kind: "unscored", example: example.id, reason: error.message };
    }
    if (isScored(outcome)) [n, sum] = [n + 1, sum + outcome.score];
    pass.progress?.({ done: ++done, total: examples.length, mean: n > 0 ? sum / n : undefined });
    return outcome;
  }));
  return scoresOf(outcomes, bench.metric);
}

/** Most examples have failed, or each of the first few. */
function isDown(outages: ReadonlySet<number>, examples: number): boolean {
  return outages.size >= FEW && (2 * outages.size > examples || [...Array(FEW).keys()].every((i) => outages.has(i)));
}

async function answer(bench: Bench, prompts: Prompts, example: Example, { draw, cost = {} }: Pass): Promise<Outcome> {
  const { workflow, metric, model, reflector, session } = bench;
  const ask = async (role: Role, model: Model, request: ChatRequest, label: string) => {
    const reply = await session.ask(model, request, `${draw}/${label}`);
    count(cost, role, reply.usage);
    return reply;
  };
  const trace = await forward(
    workflow,
    prompts,
    example,
    (request, node) => ask("task", workflow[node].model ?? model, request, node),
  );
  const output = Object.values(trace).at(-1)!, failures = new Set<unknown>();
  const scoring: ScoringContext = {
    toolCalls: output.toolCalls,
    trace: textsOf(trace),
    ask: (request, label, judge = reflector) =>
      ask("judge", judge, request, label).catch((error) => {
        failures.add(error);
        throw error;
      }),
  };
  try {
    return { kind: "scored", example: example.id, ...checked(await grade(metric, output, example, scoring)), trace };
  } catch (cause) {
    if (cause instanceof ModelError || failures.has(cause)) throw cause; // A cap or an outage is not the metric's fault.
    const reason = cause instanceof Error ? cause.message : String(cause);
    const input = quoted(JSON.stringify(example.input).replace(/^"|"$/g, ""));
    throw new Error(
      `The metric failed on example ${example.id} (input ${input}, output ${quoted(output.text)}): ${reason}`,
      { cause },
    );
  }
}

/** A reply that was cut off or refused scores 0. A metric that pools counts is asked what an empty reply counts. */
async function grade(
  metric: Metric,
  { text, finish }: Output,
  example: Example,
  scoring: ScoringContext,
): Promise<Score> {
  if (finish === "stop") return await metric.score(text, example, scoring);
  const feedback = finish === "length" ? "The reply was cut off by the token limit." : "The model refused to answer.";
  const empty = metric.aggregate && await metric.score("", example, { ...scoring, toolCalls: undefined });
  return { ...empty, score: 0, feedback };
}

function checked(result: Score): Score {
  const { score, feedback, counts, display } = result ?? {};
  if (typeof score !== "number" || !(score >= -TOLERANCE && score <= 1 + TOLERANCE)) {
    throw new RangeError(`a score must be a number from 0 to 1: received ${score}`);
  }
  if (![display ?? 0, ...Object.values(counts ?? {})].every(Number.isFinite)) {
    throw new RangeError("counts and a display value must be finite numbers");
  }
  return { score: Math.min(1, Math.max(0, score)), feedback: feedback?.toString(), counts, display };
}
