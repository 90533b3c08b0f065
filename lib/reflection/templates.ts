import type { Case } from "./evidence.ts";

/** What every message to the reflector is about. */
export interface Brief {
  description?: string;
  prompt: string;
  /** Those that a rewrite must keep. */
  placeholders: readonly string[];
  maxWords?: number;
}

const METHOD = "Set down the method that the cases point to: the steps in order, what to check before answering, " +
  "and the exact form that an answer must take.";

/** What the reflector is asked to do: the part of its message that a strategy chooses. */
export const templates = {
  neutral: "Improve the instruction, so that the assistant does better on new inputs. Work out from the cases and " +
    "their feedback what the task really wants, and turn that into plain rules. Keep what already works.",
  blind: "Improve the instruction, so that the assistant does better. You have no cases to go by, so think about " +
    "what this task needs and which mistakes are likely, and head them off. Say nothing that would fit just any task.",
  noKnowledge: `Improve the instruction. ${METHOD} Leave the subject matter out: take no fact, formula, definition, ` +
    "example or answer from the cases, and let nothing reveal their topics. The assistant brings the knowledge.",
  withKnowledge:
    `Improve the instruction. ${METHOD} Put the subject matter in as well: spell out the facts, formulas, ` +
    "definitions and traps that the cases reveal, topic by topic, because the assistant will never see the cases.",
};

/** The reminder for a reflector that left out the fence. */
export const FENCE_REMINDER = "Send the whole new instruction again, and nothing else, between two lines of ```.";

/** The message that asks for a rewrite. What the children of one parent share comes first, for a prefix cache. */
export function rewriteMessage(brief: Brief, cases: readonly Case[], template: string): string {
  const names = brief.placeholders.map((name) => `{${name}}`).join(", ");
  const form = [
    "Reply with the complete new instruction between two lines of ```.",
    names && `It must keep ${names}, where the input is filled in, and add no other placeholder.`,
    brief.maxWords && `Use at most ${brief.maxWords} words.`,
  ];
  return [...situation(brief, cases), template, form.filter(Boolean).join(" ")].join("\n\n");
}

/** The message that asks which of several rewrites to try. */
export function judgeMessage(brief: Brief, cases: readonly Case[], rewrites: readonly string[]): string {
  return [
    ...situation(brief, cases),
    ...rewrites.map((rewrite, i) => `Rewrite ${i + 1}:\n${fenced(rewrite)}`),
    "One rewrite will take the instruction's place. Which would get the most new inputs right? Go by what it would " +
    "make the assistant do: length and polish count for nothing. Reply with its number only.",
  ].join("\n\n");
}

function situation({ description, prompt }: Brief, cases: readonly Case[]): string[] {
  const field = (name: string, text: string) => `${name}:${text.includes("\n") ? `\n${fenced(text)}` : ` ${text}`}`;
  return [
    ...description ? [`An assistant has this task: ${description}`] : [],
    `The assistant's instruction:\n${fenced(prompt)}`,
    ...cases.map(({ correct, input, output, feedback }, i) =>
      [
        `Case ${i + 1} (${correct ? "CORRECT" : "INCORRECT"})`,
        field("Input", input),
        field("Reply", output),
        field("Feedback", feedback),
      ].join("\n")
    ),
  ];
}

/** In a fence that is longer than any inside it. */
function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}\n${text}\n${fence}`;
}
