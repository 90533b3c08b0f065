import type { Message } from "../../models/model.ts";
import type { ProgramNode } from "../../program/nodes.ts";
import type { Case } from "../../reflection/evidence.ts";
import { fenced, field, user } from "../../reflection/templates.ts";
import { claimsOf } from "./claims.ts";
import type { EditBudget } from "./schedule.ts";
import { languageDemand, otherConstraints, placeholderList } from "../../reflection/brief.ts";

/** A node under its current prompt. */
export interface NodeBrief extends ProgramNode {
  name: string;
  /** What the whole workflow is for. */
  task?: string;
  isOutput: boolean;
  maxWords?: number;
}

/** What a claim is. Only under a cap on words must it be short, as version 0.1.0 always asked. */
function claimIs({ maxWords, former }: NodeBrief): string {
  const form = maxWords || former
    ? "one short sentence that tells the step what to do"
    : "one piece of guidance for the step, on one line, with as many conditions, steps and checks as it needs";
  const cap = maxWords ? ` The whole prompt may have at most ${maxWords} words.` : "";
  return `A claim is ${form}. It must help on new inputs, so it gives a general rule, and copies no name or wording ` +
    `from a case.${cap}`;
}

/** What each node before the output attends to at first. They are dealt out in turn. */
const ANGLES = [
  "which facts to pick out of the input",
  "how to reason from the input to the answer",
  "which mistakes are likely, and how to check for them",
  "what kind of answer is wanted, and how exact it must be",
];

/** Asks for a node's first claims, from examples. `place` gives each node its own angle. */
export function claimsFromCases(subject: NodeBrief, count: number, place: number, cases: readonly Case[]): Message[] {
  const angle = subject.isOutput ? "how to reach the answer, and what form it takes" : ANGLES[place % ANGLES.length];
  const common = subject.former
    ? ""
    : " (their patterns, the reasoning that they take, and the answers that they want)";
  return [user(
    ...about(subject),
    ...cases.map(({ input, feedback }, i) =>
      `Case ${i + 1}\n${field("Input", input)}\n${field("Final answer", feedback)}`
    ),
    `Find what the cases have in common${common}, and write the step a new prompt. Dwell on ${angle}.`,
    ...askForClaims(subject, count),
  )];
}

/** Asks for the output node's first claims, from the prompts of the nodes before it. */
export function claimsFromPrompts(subject: NodeBrief, count: number, prompts: readonly [string, string][]): Message[] {
  return [user(
    ...about(subject),
    ...prompts.map(([name, prompt]) => `The earlier step "${name}" has this prompt:\n${fenced(prompt)}`),
    `Write "${subject.name}" a new prompt, on how to weigh what the earlier steps say and give the final answer.`,
    ...askForClaims(subject, count),
  )];
}

function askForClaims(subject: NodeBrief, count: number): string[] {
  return [
    `The prompt is a list of ${count} claims. ${claimIs(subject)}`,
    ...languageDemand({ prompt: subject.prompt! }),
    'Reply in JSON: {"claims": ["…"]}',
  ];
}

/** Asks what a node would have had to receive from `needs`, for it to give its target. */
export function inversion(
  subject: NodeBrief,
  { input, output, feedback: target }: Case,
  received: Readonly<Record<string, string>>,
  needs: readonly string[],
): Message[] {
  return [user(
    ...about(subject),
    ...input ? [field("Input", input)] : [],
    Object.entries(received).map(([name, text]) => field(`Message from "${name}"`, text)).join("\n"),
    `${field("Output", output)}\n${field("Target output", target)}`,
    `Correct the message from ${needs.map((name) => `"${name}"`).join(" and from ")}, so that this step, unchanged, ` +
      "would give the target output. Stay close to its wording, and give the facts that lead to the target. If a " +
      "message is right, and the fault lies elsewhere, copy it exactly.",
    `Reply in JSON: {${needs.map((name) => `"${name}": "…"`).join(", ")}}`,
  )];
}

/** Asks for one target in the place of those that several successors want. */
export function merger(subject: NodeBrief, { input, output }: Case, wishes: ReadonlyMap<string, string>): Message[] {
  return [user(
    ...about(subject),
    `${field("Input", input)}\n${field("Output", output)}`,
    [...wishes].map(([name, text]) => field(`Wanted by "${name}"`, text)).join("\n"),
    "Several later steps read this output, and each wants its own version. Write one output that serves them all. " +
      "Keep every correction that any of them makes, and change nothing else.",
    'Reply in JSON: {"target": "…"}',
  )];
}

/** Asks for the edits that bring a node's outputs nearer to their targets. */
export function revision(subject: NodeBrief, { add, revisions }: EditBudget, cases: readonly Case[]): Message[] {
  const claims = claimsOf(subject.prompt!).map((claim, i) => `${i + 1}. ${claim}`).join("\n");
  const brief = { ...subject, prompt: subject.prompt! };
  const kept = placeholderList(brief);
  const demands = [
    revisions > 0 && `Rewrite at most ${revisions} of the claims: those that would help most.`,
    add && "Add one new claim, on something that the others miss.",
    claimIs(subject),
    kept && `The prompt must keep ${kept}.`,
    ...otherConstraints(brief),
  ];
  const shape = [revisions > 0 && '"revisions": [{"claim": its number, "text": "…"}]', add && '"addition": "…"'];
  return [user(
    ...about({ ...subject, prompt: undefined }),
    ...cases.map(({ correct, input, output, feedback: target }, i) =>
      [
        `Case ${i + 1} (${correct ? "on target" : "off target"})`,
        field("Input", input),
        field("Output", output),
        field("Target output", target),
      ].join("\n")
    ),
    `The step's prompt is this list of claims:\n${claims}`,
    `See how the outputs differ from their targets, and edit the prompt to close the gap. ${
      demands.filter(Boolean).join(" ")
    }`,
    `Reply in JSON: {${shape.filter(Boolean).join(", ")}}`,
  )];
}

function about({ name, task, isOutput, kind, description, prompt, template }: NodeBrief): string[] {
  const place = isOutput ? "gives the final answer" : "passes its output to a later step";
  const opening = [
    task && `A workflow has this task: ${task}`,
    `The step "${name}" ${kind === "function" ? "is a program, and " : ""}${place}.`,
    description,
  ];
  return [
    opening.filter(Boolean).join(" "),
    ...prompt ? [`Its prompt:\n${fenced(prompt)}`] : [],
    ...template ? [`Its input always comes in this frame:\n${fenced(template)}`] : [],
  ];
}
