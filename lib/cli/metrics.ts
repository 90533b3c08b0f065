import { assertionsIn } from "../examples/assertions.ts";
import type { Example } from "../examples/example.ts";
import {
  balancedAccuracy,
  exactMatch,
  fields,
  judge,
  labelSet,
  macroF1,
  mathEquivalence,
  type Metric,
  multipleChoice,
  tokenF1,
} from "../mod.ts";
import { oneOf, usage, UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";

const metrics: Record<string, (flags: Flags) => Metric> = {
  "exact": () => exactMatch(),
  "f1": () => tokenF1(),
  "labels": () => labelSet(),
  "macro-f1": () => macroF1(),
  "balanced-accuracy": () => balancedAccuracy(),
  "fields": () => fields(),
  "choice": () => multipleChoice(),
  "math": () => mathEquivalence(),
  "judge": ({ rubric, scale, criterion }) =>
    usage(() => judge({ rubric, scale, criteria: criterion && criteriaIn(criterion) })),
};

/** The flags that ask for a judge. */
export const JUDGE_FLAGS = ["rubric", "scale", "criterion"] as const;

function criteriaIn(given: readonly string[]): Record<string, string> {
  const pairs = given.map((text) => {
    const [, name, demand] = text.match(/^([^=]+)=([^]+)$/) ?? [];
    if (!name) throw new Error(`--criterion must be NAME=TEXT, such as "tone=It is polite": received ${text}`);
    return [name.trim(), demand];
  });
  if (new Set(pairs.map(([name]) => name)).size < pairs.length) {
    throw new Error("Each --criterion needs a name of its own");
  }
  return Object.fromEntries(pairs);
}

/** The names that `--metric` takes. */
export const METRICS = Object.keys(metrics);

/** The name of the metric that the flags ask for, if they ask for one. */
export function metricAsked(flags: Flags): string | undefined {
  const { metric } = flags;
  const given = JUDGE_FLAGS.find((name) => flags[name] !== undefined);
  if (!given) return oneOf("metric", metric, METRICS);
  if ((metric ?? "judge") !== "judge") throw new UsageError(`--${given} is for a judge, and the metric is ${metric}`);
  return "judge";
}

/** That metric, or the one that suits the examples. */
export function metricOf(flags: Flags, examples: readonly Example[]): Metric {
  const isAsserted = examples.some(({ target }) => assertionsIn(target));
  const name = metricAsked(flags) ?? (flags.target?.[1] && !isAsserted ? "fields" : "exact");
  if (name === "judge") return metrics.judge(flags);
  const lacking = examples.find(({ target }) => target === undefined);
  if (lacking) {
    const some = examples.some(({ target }) => target !== undefined);
    const cause = some ? `Conversation ${lacking.id} does not end in an assistant's text, so ` : "";
    throw new UsageError(`${cause}--target must name a column, unless the metric is judge`);
  }
  if (isAsserted && name !== "exact") {
    throw new UsageError(
      `The targets are assertions, which ${name} cannot score. Leave out --metric, or give --cells plain`,
    );
  }
  return metrics[name](flags);
}
