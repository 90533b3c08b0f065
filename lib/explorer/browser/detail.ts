import { badge, block, type Content, html, quotation } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import {
  type PackedCandidate,
  type PackedReflection,
  type PackedRun,
  type ParentComparison,
  type TextId,
  textOf,
} from "./data.ts";
import { promptChanges } from "./diff.ts";
import { exampleView, leftOut } from "./examples.ts";
import type { Folds } from "./folds.ts";
import { changesOf, nameOf, tallyText } from "./wording.ts";

/** A candidate against each of its parents, and then what made it. */
export function detailView(run: PackedRun, folds: Folds, candidate: PackedCandidate): Content {
  const { id, parents, prompts, comparisons, reflections, note } = candidate;
  const named = (node: number) => run.nodes.length > 1 && html`<h5>${run.nodes[node]}</h5>`;
  const whole = () => prompts.map((prompt, node) => [named(node), block(textOf(run, prompt))]);
  if (parents.length === 0) return html`<h4>The prompt</h4>${whole()}`;

  const diff = (parent: PackedCandidate) => {
    const kept = run.nodes.filter((_, node) => prompts[node] === parent.prompts[node]);
    const changed = prompts.map((prompt, node) => {
      const [before, after] = [parent.prompts[node], prompt].map((text) => textOf(run, text));
      return before !== after && [named(node), promptChanges(folds, before, after)];
    });
    return [changed, kept.length > 0 && html`<p class="quiet">Unchanged: ${kept.join(", ")}.</p>`];
  };
  const byHand = candidate.origin === "edit" && !note;
  const made = [
    folds.fold("The whole prompt", whole),
    html`<h4>What made it</h4>`,
    note && html`<p>${note.replace(/^./, (letter) => letter.toUpperCase())}</p>`,
    reflections && reflectionsView(run, folds, reflections),
    !candidate.complete && leftOut(run, id),
    reflections?.length === 0 &&
    html`<p class="quiet">${byHand ? "It is a hand edit." : "The reflector had no part in it."}</p>`,
  ];
  return parents.map((parent, i) =>
    // deno-fmt-ignore
    html`<div class="pair"><section class="diff"><h4>What changed from
      <button data-select="${parent}">${nameOf(parent).toLowerCase()}</button></h4>
      ${diff(run.candidates[parent])}${i === parents.length - 1 && made}</section>
      <section class="effect"><h4>What it did</h4><p>${tallyText(run, parent, comparisons[i])}</p>
      ${comparisons[i] && effectView(run, folds, comparisons[i])}</section></div>`
  );
}

function effectView(run: PackedRun, folds: Folds, comparison: ParentComparison): Content {
  const answers = [{ name: "Before", evaluation: comparison.before }, { name: "After", evaluation: comparison.after }];
  return changesOf(run, comparison).map(({ name, pairs }, i) =>
    pairs.length > 0 && html`<div class="${i === 0 ? "fixed" : "broke"}"><h5>${name} ${pairs.length}</h5>
      ${folds.list(pairs, ({ example }) => exampleView(run, folds, example, answers), 3)}</div>`
  );
}

/** The exchanges that wrote the prompts come first. Those that led up to them, which may be dozens, are folded away. */
function reflectionsView(run: PackedRun, folds: Folds, reflections: readonly PackedReflection[]): Content {
  const writes = ({ purpose }: PackedReflection) => purpose === "rewrite" || purpose === "start";
  const others = reflections.filter((reflection) => !writes(reflection));
  const view = (reflection: PackedReflection) => reflectionView(run, folds, reflection);
  return [
    reflections.filter(writes).map(view),
    others.length > 0 &&
    folds.fold(`${counted(others.length, "other exchange")} with the reflector`, () => folds.list(others, view, 50)),
  ];
}

function reflectionView(run: PackedRun, folds: Folds, reflection: PackedReflection): Content {
  const { purpose, node, evidence, evaluation, messages, diagnosis, failure, cut, refused = [], copies = [] } =
    reflection;
  const title = {
    rewrite: "Rewrite",
    start: "First prompt",
    judge: "Judgement",
    review: "Review",
    example: "Synthetic example",
    target: "Target",
  }[purpose];
  const answers = evaluation === undefined ? [] : [{ name: "Parent", evaluation }];
  const targetsAt = (i: number) =>
    (reflection.targets?.[i] ?? []).flatMap(({ node, output, target }): [string, TextId][] => [
      [`${node} gave`, output],
      ["Its target", target],
    ]);
  const examples = () =>
    folds.list([...evidence.entries()], ([i, example]) => exampleView(run, folds, example, answers, targetsAt(i)), 50);
  const turns = (some: typeof messages) =>
    some.map(({ role, text }) => [
      some.length > 1 && html`<h5>${role === "assistant" ? "Reflector" : "Sent"}</h5>`,
      block(textOf(run, text)),
    ]);
  const answered = messages.at(-1)?.role === "assistant";
  const sent = answered ? messages.slice(0, -1) : messages;
  const remark = (label: string, text: Content, tint: "bad" | "plain") => html`<p>${badge(label, tint)} ${text}</p>`;
  return [
    (run.nodes.length > 1 || purpose !== "rewrite") && html`<h5>${title}${run.nodes.length > 1 && `: ${node}`}</h5>`,
    evidence.length > 0
      ? folds.fold(`The evidence: ${counted(evidence.length, "example")}`, examples)
      : html`<p class="quiet">The reflector was shown no examples.</p>`,
    sent.length > 0 && folds.fold("What the reflector was sent", () => turns(sent)),
    answered && folds.fold("What it said", () => turns(messages.slice(-1))),
    diagnosis && remark("diagnosis", html`<bdi>${diagnosis}</bdi>`, "plain"),
    cut && remark("evidence cut", cut, "plain"),
    failure && remark("failed", failure, "bad"),
    refused.map((reason) => remark("not made", reason, "plain")),
    copies.map(({ example, text }) => remark("copied", [quotation(text), ` is from example ${example}.`], "bad")),
  ];
}
