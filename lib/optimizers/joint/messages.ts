// What the reflector is told: all that the model is given besides the instruction, and all that has gone wrong.
import type { Message } from "../../models/model.ts";
import type { ProgramNode } from "../../program/nodes.ts";
import { type Brief, constraints, languageDemand } from "../../reflection/brief.ts";
import { EDIT_FORM } from "../../reflection/edits.ts";
import type { Case } from "../../reflection/evidence.ts";
import { fenced, field, situation, user } from "../../reflection/templates.ts";
import { counted } from "../../text/numbers.ts";
import type { FailureKind } from "./failures.ts";
import { wordCount } from "../../text/words.ts";

/** What lies around an instruction. */
export interface Picture {
  node: ProgramNode;
  /** How many demonstrations the model is shown. */
  shots: number;
  /** How many examples the batch had, and its failures. */
  answered: number;
  kinds: readonly FailureKind[];
  /** What earlier rewrites added to no avail. */
  failed: readonly string[];
}

const AIM = "Go by the feedback, even where it is surprising, and by what sets the failures apart from the cases " +
  "that went right. Quote none of the inputs.";

/** Asks for the whole instruction anew. */
export function wholeMessages(picture: Picture, brief: Brief, cases: readonly Case[], words: number): Message[] {
  return [user(
    ...wholePicture(picture, brief, cases),
    `Write the instruction anew, so that the assistant gets such inputs right. ${AIM}`,
    `Reply with the complete new instruction and nothing else, in at most ${words} words, between two lines of \`\`\`.${
      keeping(brief)
    }`,
  )];
}

/** Asks for a few edits. */
export function editMessages(picture: Picture, brief: Brief, cases: readonly Case[]): Message[] {
  const cap = brief.maxWords ? ` The instruction must stay within ${brief.maxWords} words.` : "";
  return [user(
    ...wholePicture(picture, brief, cases),
    `Edit the instruction, so that the assistant gets such inputs right. ${AIM} Change nothing else.${
      keeping(brief)
    }${cap}`,
    `Reply with one to three edits of these kinds, between two lines of \`\`\`:\n${EDIT_FORM}`,
  )];
}

/** Asks for a prompt that is over the cap on words to be made shorter. */
export function shorterMessages(picture: Picture, brief: Brief, cases: readonly Case[]): Message[] {
  return [user(
    ...wholePicture(picture, brief, cases),
    `The instruction has ${wordCount(brief.prompt)} words, and must be shortened. Cut what is repeated or does not ` +
      `change a reply, and keep every rule that does.${keeping(brief)}`,
    `Reply with the complete new instruction and nothing else, in at most ${brief.maxWords} words, between two lines ` +
      "of ```.",
  )];
}

/** Asks what some labels mean, from their examples alone. A small model does better at this than at a whole prompt. */
export function definitionMessages(brief: Brief, inputs: ReadonlyMap<string, readonly string[]>): Message[] {
  return [user(
    `The task: ${brief.description ?? brief.prompt}`,
    ...[...inputs].map(([label, texts]) =>
      [`These have the label "${label}":`, ...texts.map((text) => `- ${text}`)].join("\n")
    ),
    "These labels get confused. For each, say in one short sentence what its inputs have in common, and the others " +
      "lack. Quote none of them. Reply between two lines of ```, with a line for each label: the label, a colon, and " +
      "that sentence.",
    ...languageDemand(brief),
  )];
}

function wholePicture(
  { node, shots, answered, kinds, failed }: Picture,
  brief: Brief,
  cases: readonly Case[],
): string[] {
  const opening = situation(brief, []);
  const { labels, severalLabels, template, schema, tools } = node;
  const counts = kinds.slice(0, 10).map(({ name, failures }) => `- ${failures.length} × ${name}`);
  return [
    ...opening,
    labels && `A reply is ${severalLabels ? "a list of some" : "one"} of these labels: ${labels.join(", ")}.`,
    template && field("The input is sent in this template", template),
    schema && `A reply must fit this JSON schema:\n${fenced(JSON.stringify(schema))}`,
    tools &&
    `The assistant can call these tools:\n${fenced(tools.map((tool) => JSON.stringify(tool.function)).join("\n"))}`,
    shots > 0 && `The assistant is also shown ${counted(shots, "worked example")}, so the instruction needs none.`,
    failed.length > 0 &&
    ["These passages were tried, and did not help:", ...failed.map((text) => `- ${text}`)].join("\n"),
    kinds.length > 0 && [`Its failures on ${counted(answered, "input")}, by kind:`, ...counts].join("\n"),
    ...situation(brief, cases).slice(opening.length),
  ].filter((paragraph) => typeof paragraph === "string");
}

function keeping(brief: Brief): string {
  return constraints(brief).map((sentence) => ` ${sentence}`).join("");
}
