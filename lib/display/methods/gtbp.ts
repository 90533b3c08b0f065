import { isSuccess } from "../../metrics/metric.ts";
import { claimsOf } from "../../optimizers/gtbp/claims.ts";
import { isSame } from "../../optimizers/gtbp/node.ts";
import type { Step } from "../../optimizers/step.ts";
import { claimsDiff } from "../../output/diff.ts";
import { displayAs } from "../../output/kernel.ts";
import { inputOf, nodesOf } from "../../program/blueprint.ts";
import { kindOf } from "../../program/nodes.ts";
import { isScored, outputText, type Scored } from "../../program/outcome.ts";
import type { RunRecord } from "../../run/record.ts";
import { badge, block, card, type Content, fold, html, table, topic, type View } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import { checkOptions } from "../../text/options.ts";
import { graphPicture } from "../graph.ts";
import { cautions, exchangeView } from "../reflection.ts";
import { everyOutcome, scoreText } from "../tables.ts";
import { taskOf } from "../../store/schema.ts";
import type { Reflection } from "../../reflection/reflector.ts";

const COLUMNS = ["node", "input", "output", "target", ""];

/** A step of GTBP in one line. */
export function propagationSummary({ iteration, evaluations: [batch], reflections, measures, accepted }: Step): string {
  const parsed = reflections.filter(({ failure }) => !failure).length;
  const result = accepted.length > 0 ? `candidate ${accepted.at(-1)} is next` : "the prompts stay";
  return `Iteration ${iteration}: the batch scores ${scoreText(batch)}; ${parsed} of ${reflections.length} ` +
    `replies parsed; ${counted(measures?.edits ?? 0, "claim")} edited, and ${result}.`;
}

/** A step of GTBP as its graph, with one example followed forward and back: by default, the one that did worst. */
export function propagationView(step: Step, run: RunRecord, title: string, example?: string): View {
  const { candidates, data } = run;
  const task = taskOf(run.settings);
  const nodes = nodesOf(task);
  const names = Object.keys(nodes);
  const [batch, ...calibrations] = step.evaluations;
  const targets = step.targets ?? {};
  const followed = batch.outcomes.filter(isScored).filter(({ example }) => Object.hasOwn(targets, example));
  const chosen = example === undefined
    ? followed.toSorted((a, b) => a.score - b.score)[0]
    : followed.find((outcome) => outcome.example === example);
  if (!chosen && example !== undefined) {
    const choices = followed.map(({ example }) => example).join(", ") || "none";
    throw new RangeError(`Iteration ${step.iteration} has no trace of example ${example}. It has ${choices}.`);
  }
  const starts = step.reflections.filter(({ purpose }) => purpose === "start");
  const updates = step.reflections.filter(({ purpose }) => purpose === "rewrite");
  const before = candidates[batch.candidate].prompts;
  const after =
    candidates[updates.find(({ candidate }) => candidate !== undefined)?.candidate ?? batch.candidate].prompts;

  const stateOf = (outcome: Scored, name: string) => {
    const target = targets[outcome.example][name];
    if (target === undefined) return "no target";
    return (name === names.at(-1) ? isSuccess(outcome) : isSame(outcome.trace[name].text, target))
      ? "on target"
      : "off target";
  };
  const label = (name: string) => {
    const state = chosen && stateOf(chosen, name);
    const kind = kindOf(nodes[name]);
    const old = claimsOf(before[name] ?? "");
    const edited = claimsOf(after[name] ?? "").filter((claim, i) => claim !== old[i]);
    const lines = [...state ? [state] : [], kind === "tunable" ? `${counted(edited.length, "claim")} edited` : kind];
    return { lines, marked: state === "off target" };
  };
  const rowOf = (outcome: Scored, name: string): Content[] => {
    const source = data.train.find(({ id }) => id === outcome.example)!;
    const state = stateOf(outcome, name);
    const tint = ({ "on target": "good", "off target": "bad", "no target": "plain" } as const)[state];
    const output = name === names.at(-1) ? outputText(outcome) : outcome.trace[name].text;
    const input = lined(inputOf(task, name, source, outcome.trace));
    return [name, input, output, targets[outcome.example][name], badge(state, tint)];
  };
  const walk = (outcome: Scored): Content => {
    const asked = step.reflections.filter(({ purpose, evidence }) =>
      purpose === "target" && evidence[0] === outcome.example
    );
    return [
      table(COLUMNS, names.map((name) => rowOf(outcome, name))),
      asked.map((record) => exchangeView(record, `What the reflector was asked at ${record.node}, and what it said`)),
    ];
  };
  const evidenceOf = ({ node, evidence }: Reflection): Content => {
    const rows = followed.filter(({ example }) => evidence.includes(example)).map((outcome) => rowOf(outcome, node));
    return rows.length > 0 && fold(`Its evidence: ${counted(rows.length, "example")}`, table(COLUMNS, rows));
  };
  const scored = ({ example, score }: Scored) => `Example ${example} scores ${Number(score.toFixed(2))}`;

  return {
    text: title,
    html: card(
      title,
      starts.length > 0 && fold(
        "The first claims, written from data",
        starts.map((record) => [
          topic(record.node),
          block(before[record.node]),
          exchangeView(record),
          cautions(record),
        ]),
      ),
      chosen && topic("Forward and back.", `${scored(chosen)}. The targets are inferred from right to left.`),
      graphPicture(nodes, label),
      followed.length < batch.outcomes.length && everyOutcome(batch, data.train),
      chosen && walk(chosen),
      followed.length > 1 &&
        fold(
          "The other examples",
          followed.filter((other) => other !== chosen).map((other) => fold(scored(other), walk(other))),
        ),
      updates.length > 0 &&
        topic(
          "Update.",
          `Each prompt may have ${counted(step.measures?.budget ?? 0, "edit")}, drawn from the whole batch.`,
        ),
      updates.map((record) => [
        topic(record.node),
        evidenceOf(record),
        before[record.node] === after[record.node]
          ? fold("No claim changed", block(before[record.node]))
          : claimsDiff(before[record.node], after[record.node]),
        exchangeView(record),
        cautions(record),
      ]),
      calibrations.map((scores) => [
        topic("Calibration.", `Candidate ${scores.candidate} scores ${scoreText(scores)}.`),
        everyOutcome(scores, data.calibration),
      ]),
    ),
  };
}

/** A text that keeps its line breaks in a table, which does so itself for a long one. */
function lined(text: string): Content {
  return text.length > 240 ? text : html`<bdi style="white-space:pre-wrap">${text.replaceAll("\n\n", "\n")}</bdi>`;
}

/** An iteration of GTBP, which displays as its graph with this example of its batch followed forward and back. */
export function followExample(run: RunRecord, options: { iteration: number; example: string }): Step {
  checkOptions("followExample()", options, ["iteration", "example"]);
  const { iteration, example } = options;
  const step = run.steps.find((step) => step.iteration === iteration && step.targets);
  if (!step) throw new RangeError(`The run has no iteration ${iteration} of GTBP`);
  const view = propagationView(step, run, propagationSummary(step), example);
  return displayAs({ ...step }, () => view);
}
