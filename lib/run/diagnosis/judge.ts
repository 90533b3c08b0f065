// The reasons to doubt a judge that take no known grades to see.
import { mean } from "simple-statistics";
import { adopted } from "../../models/adopt.ts";
import type { Model } from "../../models/model.ts";
import { asksModel } from "../../program/nodes.ts";
import { isScored, type Outcome, outputText } from "../../program/outcome.ts";
import type { ScoringSetup } from "../../program/scorer.ts";
import { inWords, type Oddity } from "./oddity.ts";

/** That a model grades its own replies: by the run's settings, or by the names that its server has given. */
export function judgeOddities(
  { program, model, reflector }: ScoringSetup,
  outcomes: readonly Outcome[] = [],
): Oddity[] {
  const { metric, nodes, app } = program;
  if (metric.name !== "judge") return [];
  const judge = nameOf(Object(metric.settings).model ?? reflector.identity);
  const answering = app
    ? []
    : Object.values(nodes).filter(asksModel).map((node) => nameOf(adopted(node.model ?? model).identity));
  const isServedAlike = outcomes.filter(isScored).some(({ servedBy: { judge, ...others } = {} }) =>
    Object.values(others).includes(judge)
  );
  if (!answering.includes(judge) && !isServedAlike) return [];
  return [{
    kind: "own judge",
    message: "The model grades its own replies, and may pass its own mistakes and favour its own style.",
    remedy: "Have another judge, with --reflector or judge({ model }), or measure this one against known grades.",
  }];
}

/** A model is the same under other settings, such as its thinking. */
function nameOf(identity: Model["identity"]): string {
  return JSON.stringify(identity.model ?? identity.modelId ?? identity.weights ?? identity);
}

/** Replies this many times as long are much longer. */
const LONGER = 1.5;

/** What a reader should know of a judged change from some outcomes to others. */
export function judgeNotices(
  setup: ScoringSetup,
  before: readonly Outcome[],
  after: readonly Outcome[],
  gain: number | null,
): string[] {
  const own = judgeOddities(setup, [...before, ...after]).map(inWords);
  return setup.program.metric.calls ? [...own, ...longerNotice(before, after, gain)] : own;
}

function longerNotice(before: readonly Outcome[], after: readonly Outcome[], gain: number | null): string[] {
  if (!gain || gain < 0) return [];
  const [was, now] = [before, after].map((side) =>
    mean(side.filter(isScored).map((outcome) => outputText(outcome).length))
  );
  if (now < LONGER * was || now < was + 20) return [];
  return [
    `The higher score comes with much longer replies: ${Math.round(now)} characters against ${
      Math.round(was)
    }, on average. ` +
    "Judges tend to favour length, so read some of them.",
  ];
}
