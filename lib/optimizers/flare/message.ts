import { type Example, inputText, targetText } from "../../examples/example.ts";
import type { Message } from "../../models/model.ts";
import { type Brief, otherConstraints, placeholderList } from "../../reflection/brief.ts";
import type { Case } from "../../reflection/evidence.ts";
import { fenced, field } from "../../reflection/templates.ts";

/** How the reflector's reply begins. */
export const DIAGNOSIS = "Diagnosis:";

/** What holds the place of the prompt in the form of a reply. */
export const BLANK = "the complete new instruction";

const REFERENCES = "First come the references: inputs with their right answers, which show what the task wants. " +
  "Then come the best instruction so far, its replies in validation, and any recent attempts to better it.";
const REMEDIES = ". Aim each change at a cause that you found, with a rule, or with a few of the references as " +
  "worked examples, or both.";
const RULES = ", so give it general rules.";

/** What is known of a validation example besides its texts, which may have been shortened. */
export interface Mark {
  correct: boolean;
  score: number;
  target: unknown;
}

/** All that FLARE tells the reflector, but for the validation examples' texts. */
export interface Situation extends Brief {
  objective: string;
  /** The node whose prompt is rewritten, and whether the task has others. */
  node: string;
  inWorkflow: boolean;
  references: readonly Example[];
  /** Whether the prompt is to hold rules alone, as it must for private data. */
  rulesOnly: boolean;
  /** The best prompt's validation score. */
  score: number;
  marks: ReadonlyMap<string, Mark>;
  /** The latest rewrites, oldest first. */
  recent: readonly { node: string; text: string; score: number | null }[];
}

/** The one message of an iteration. What changes least comes first, for a prefix cache. */
export function flareMessages(situation: Situation, cases: readonly Case[]): Message[] {
  const { description, objective, node, references, prompt, score, marks, recent, placeholders, maxWords } = situation;
  const step = (name: string) => situation.inWorkflow ? ` for the step "${name}"` : "";
  const expected = situation.inWorkflow ? "Expected of the whole workflow" : "Expected";
  const validation = cases.map(({ id, input, story, output, feedback }, i) => {
    const { correct, score, target } = marks.get(id)!;
    return lines(
      `Validation ${i + 1}: ${correct ? "CORRECT" : "WRONG"}${score % 1 === 0 ? "" : ` (${points(score)})`}`,
      {
        Input: input,
        [expected]: targetText(target),
        "What the program did": story,
        Reply: output || "(nothing)",
        Feedback: score < 1 ? feedback : "",
      },
    );
  });
  const paragraphs = [
    lines("You improve the instruction of an assistant.", { Task: description, Objective: objective }),
    ...situation.rulesOnly ? [] : [REFERENCES],
    ...references.map(({ input, target }, i) =>
      lines(`Reference ${i + 1}`, { Input: inputText(input), [expected]: targetText(target) })
    ),
    `The best instruction so far${step(node)} scores ${points(score)} in validation:\n${fenced(prompt)}`,
    ...validation,
    ...recent.map(({ node, text, score }, i) =>
      `Recent attempt ${i + 1}${step(node)} ${score === null ? "could not be scored" : `scored ${points(score)}`}:\n` +
      fenced(text)
    ),
    [
      `Work out what causes the wrong replies, and write a better instruction${step(node)}.`,
      `The assistant will see only that instruction and a new input${situation.rulesOnly ? RULES : REMEDIES}`,
      placeholders.length > 0 && `Keep ${placeholderList(situation)}, and add no placeholder.`,
      ...otherConstraints(situation),
      "Reply in this form:",
    ].filter(Boolean).join(" "),
    `${DIAGNOSIS} the causes${maxWords ? ", in one sentence" : ""}\n` +
    fenced(`${BLANK}${maxWords ? `, in at most ${maxWords} words` : ""}`),
  ];
  return [{ role: "user", content: paragraphs.join("\n\n") }];
}

/** A heading over the fields that have a text. */
function lines(heading: string, fields: Record<string, string | undefined>): string {
  return [heading, ...Object.entries(fields).flatMap(([name, text]) => text ? field(name, text) : [])].join("\n");
}

function points(score: number): string {
  return `${Number((100 * score).toFixed(1))}%`;
}
