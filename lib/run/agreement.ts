import { mean } from "simple-statistics";
import { type Example, inputText } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { gradeOf } from "../metrics/grading.ts";
import { isLostCall } from "../models/model.ts";
import type { Session } from "../models/session.ts";
import { grade } from "../program/grade.ts";
import { bootstrapInterval } from "../statistics/intervals.ts";
import { seeded } from "../statistics/random.ts";
import { counted, percent } from "../text/numbers.ts";
import type { Setup } from "./setup.ts";

/** A reply whose grade is known. */
export interface GradedReply extends Example {
  output: string;
  /** From 1 to the judge's `scale`; or with none, from 0 to 1, a boolean, or a word such as "pass" or "fail". */
  grade: number | boolean | string;
}

/** How far a metric agrees with known grades. */
export interface Agreement {
  sentence: string;
  /** The replies that it graded, and those that it could not. */
  n: number;
  unscored: number;
  /** The share that got the known grade, or one less than half a step from it. */
  same: number;
  /** Cohen's kappa, with squared weights: 0 for chance, and 1 for the same grades. It is null if no grade varies. */
  kappa: number | null;
  /** Its 95% interval. */
  low: number | null;
  high: number | null;
  /** The replies that it graded otherwise, the furthest off first. Grades run from 0 to 1. */
  disagreements: { id: string; input: string; output: string; known: number; given: number; feedback?: string }[];
}

/** Under this kappa, a search would learn much from the judge's mistakes. */
const SOUND = 0.6;

/** Cohen's kappa with squared weights, which for two grades is the plain one. */
export function kappaOf(pairs: readonly { known: number; given: number }[]): number | null {
  const of = (f: (pair: typeof pairs[number]) => number) => mean(pairs.map(f));
  const byChance = of(({ known, given }) => known ** 2 + given ** 2) -
    2 * of(({ known }) => known) * of(({ given }) => given);
  return byChance < 1e-12 ? null : 1 - of(({ known, given }) => (known - given) ** 2) / byChance;
}

/** Has a run's metric grade some replies. */
export async function agreement(setup: Setup, replies: readonly GradedReply[], session: Session): Promise<Agreement> {
  const { program: { metric }, reflector, seed } = setup;
  const { scale } = Object(metric.settings);
  const rows = checkExamples(replies, "replies").map((example, i) => {
    const { output, grade } = replies[i];
    if (typeof output !== "string") throw new TypeError(`Reply ${example.id} needs an 'output' that is text`);
    const known = gradeOf(grade, scale);
    if (known !== undefined) return { example, output, known };
    const wanted = scale
      ? `from 1 to ${scale}`
      : "from 0 to 1, or pass or fail. For other grades, give the judge a 'scale'";
    throw new RangeError(`Reply ${example.id} has the grade ${JSON.stringify(grade)}. It must be ${wanted}.`);
  });
  const progress = { label: "Grading replies whose grades are known", done: 0, total: rows.length };
  const reasons: string[] = [];
  const graded = await session.all(rows.map(async ({ example, output, known }) => {
    const trace = { output: { text: output, finish: "stop" as const } };
    const ask: Parameters<typeof grade>[3] = (request, label, model = reflector) =>
      session.ask(model, request, `${seed}/known/${label}`);
    const score = await grade(metric, example, { trace }, ask, session.signal).catch((error) => {
      if (!isLostCall(error)) throw error;
      reasons.push(error.message);
    });
    session.report({ ...progress, done: ++progress.done });
    return score
      ? [{
        id: example.id,
        input: inputText(example.input),
        output,
        known,
        given: score.score,
        feedback: score.feedback,
      }]
      : [];
  }));
  const pairs = graded.flat();
  if (pairs.length === 0) throw new Error(`None of the replies could be graded. ${reasons[0]}`);

  const off = ({ known, given }: typeof pairs[number]) => Math.abs(given - known);
  const disagreements = pairs.filter((pair) => off(pair) >= 0.5 / ((scale ?? 2) - 1)).sort((a, b) => off(b) - off(a));
  const kappa = kappaOf(pairs);
  const interval = bootstrapInterval(pairs, (some) => kappaOf(some) ?? 0, 0.95, seeded(seed, "bootstrap"));
  const figures = {
    n: pairs.length,
    unscored: reasons.length,
    same: 1 - disagreements.length / pairs.length,
    kappa,
    low: interval ? Math.max(-1, interval.low) : null,
    high: interval ? Math.min(1, interval.high) : null,
    disagreements,
  };
  return { ...figures, sentence: sentenceOf(figures, pairs.some(({ known }) => known !== pairs[0].known)) };
}

function sentenceOf(
  { n, unscored, same, kappa, low, high, disagreements }: Omit<Agreement, "sentence">,
  varies: boolean,
): string {
  const higher = disagreements.filter(({ known, given }) => given > known).length;
  const interval = low === null ? "" : ` (95% interval ${low.toFixed(2)} to ${high!.toFixed(2)})`;
  return [
    `The judge gives the known grade to ${percent(same)} of ${n.toLocaleString("en")} ${
      n === 1 ? "reply" : "replies"
    }.`,
    disagreements.length > 0 && `It grades ${higher} higher, and ${disagreements.length - higher} lower.`,
    unscored > 0 && `It could not grade ${counted(unscored, "other")}.`,
    varies
      ? `Its kappa is ${kappa!.toFixed(2)}${interval}.`
      : "The known grades are all the same, so that shows little.",
    varies && kappa! < SOUND && "That is weak: mend the rubric, or use another judge, before you trust a gain.",
  ].filter(Boolean).join(" ");
}
