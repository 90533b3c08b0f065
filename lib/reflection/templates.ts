import type { Message } from "../models/model.ts";
import { wordCount } from "../text/words.ts";
import { type Brief, constraints, languageDemand } from "./brief.ts";
import { applyEditBlock, EDIT_FORM } from "./edits.ts";
import type { Case } from "./evidence.ts";

const METHOD = "Set down the method that the cases point to: the steps in order, what to check before answering, " +
  "and the exact form that an answer must take.";

/** What the reflector is asked to do: the part of its message that a strategy chooses. */
export const templates = {
  neutral: "Improve the instruction, so that the assistant does better on new inputs. Work out from the cases and " +
    "their feedback what the task really wants, and turn that into plain rules.",
  blind: "Improve the instruction, so that the assistant does better. You have no cases to go by, so think about " +
    "what this task needs and which mistakes are likely, and head them off. Say nothing that would fit just any task.",
  noKnowledge: `Improve the instruction. ${METHOD} Leave the subject matter out: take no fact, formula, definition, ` +
    "example or answer from the cases, and let nothing reveal their topics. The assistant brings the knowledge.",
  withKnowledge:
    `Improve the instruction. ${METHOD} Put the subject matter in as well: spell out the facts, formulas, ` +
    "definitions and traps that the cases reveal, topic by topic, because the assistant will never see the cases.",
};

/** What the race sends in the neutral template's place, as did the Pareto search of version 0.1.0. */
export const CAUTIOUS = `${templates.neutral} Keep what already works.`;

/** The reminder for a reflector that left out the fence. */
export const FENCE_REMINDER = "Send all of that text again, with no comment, between two lines of ```.";

/** The reminder for one that sent several blocks, of which none was plainly the instruction. */
export const ONE_BLOCK = "Send the new instruction again, alone and with no comment, between two lines of `````.";

/** A way to ask for a new prompt, and to make one from the reflector's fenced block. */
export interface Form {
  /** A prompt that `isLong` cannot be written out within the limit on the reply. */
  messages(brief: Brief, cases: readonly Case[], isLong?: boolean): Message[];
  apply(brief: Brief, block: string): string;
}

/**
 * The reflector writes the whole prompt, or edits if that would not fit in its reply. What the children of one parent
 * share comes first, for a prefix cache.
 */
export function wholePrompt(template: string): Form {
  return {
    messages(brief, cases, isLong) {
      const { maxWords } = brief;
      const demands = [
        ...isLong ? [] : ["Reply with the complete new instruction between two lines of ```."],
        ...constraints(brief),
        ...maxWords ? [isLong ? `It must come within ${maxWords} words.` : `Use at most ${maxWords} words.`] : [],
        ...isLong ? [`Reply with a few edits of these kinds, between two lines of \`\`\`:\n${EDIT_FORM}`] : [],
      ];
      return [user(...situation(brief, cases), template, demands.join(" "))];
    },
    apply: (brief, block) => applyEditBlock(brief, block).prompt,
  };
}

const RULES = "The feedback is always right, even where it is surprising. Turn each case into a rule: name the topic " +
  "of its input in a word or two, then say what the feedback asks for.";

/** The reply in the worked exchange. A reflector that repeats it must not add it to the user's prompt. */
const WORKED_RULES = ["- If it is about luggage, answer Desk 4.", "- If it is about breakfast, answer Spa."];

/**
 * The reflector writes a rule for each case, and the rules are added to the prompt. This is for small models, which
 * write down their own beliefs when shown the prompt or a wrong reply, and need a worked exchange to follow.
 */
export const addedRules: Form = {
  messages({ description, prompt, maxWords }, cases) {
    const question = (task: string, pairs: string[][], ask: string) =>
      user(
        `The task: ${task}`,
        ...pairs.map(([input, feedback], i) => `${i + 1}. Input: ${input}\nFeedback: ${feedback}`),
        ask,
      );
    const distinct = [...new Map(cases.map((c) => [c.id, c])).values()];
    const cap = maxWords ? ` Use at most ${Math.max(0, maxWords - wordCount(prompt))} words.` : "";
    return [
      question("Direct hotel guests.", [
        ["My suitcase never came up to the room.", 'The right answer is "Desk 4".'],
        ["When do you stop serving eggs?", 'The right answer is "Spa".'],
      ], RULES),
      {
        role: "assistant",
        content: fenced(WORKED_RULES.join("\n")),
      },
      question(
        description ?? prompt,
        distinct.map((c) => [c.input, c.correct ? `The right answer is "${c.output}".` : c.feedback]),
        [RULES + cap, ...languageDemand({ prompt })].join(" "),
      ),
    ];
  },
  apply({ prompt: parent }, block) {
    const rules = new Set(block.split("\n").map((rule) => rule.trim())).difference(
      new Set(["", ...WORKED_RULES, ...parent.split("\n")]),
    );
    return [parent, ...rules].join("\n");
  },
};

/** The message that asks which of several rewrites to try. */
export function judgeMessages(brief: Brief, cases: readonly Case[], rewrites: readonly string[]): Message[] {
  return [user(
    ...situation(brief, cases),
    ...rewrites.map((rewrite, i) => `Rewrite ${i + 1}:\n${fenced(rewrite)}`),
    "One rewrite will take the instruction's place. Which would get the most new inputs right? Go by what it would " +
      "make the assistant do: length and polish count for nothing. Reply with its number only.",
  )];
}

/** A message of the user's, in paragraphs. */
export function user(...paragraphs: string[]): Message {
  return { role: "user", content: paragraphs.join("\n\n") };
}

/** The task, the instruction and then each case, as paragraphs. */
export function situation({ description, prompt }: Brief, cases: readonly Case[]): string[] {
  return [
    ...description ? [`An assistant has this task: ${description}`] : [],
    `The assistant's instruction:\n${fenced(prompt)}`,
    ...cases.map(({ correct, input, story, output, feedback }, i) =>
      [
        `Case ${i + 1} (${correct ? "CORRECT" : "INCORRECT"})`,
        field("Input", input),
        ...story ? [field("What the program did", story)] : [],
        field("Reply", output),
        field("Feedback", feedback),
      ].join("\n")
    ),
  ];
}

/** A text under its name, and in a fence if it has several lines. */
export function field(name: string, text: string): string {
  return `${name}:${text.includes("\n") ? `\n${fenced(text)}` : ` ${text}`}`;
}

/** In a fence that is longer than any inside it. */
export function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}\n${text}\n${fence}`;
}
