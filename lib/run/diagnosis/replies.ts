// What is odd about the seed prompt's replies to a few examples.
import { type Example, targetText } from "../../examples/example.ts";
import { isSuccess, type Metric } from "../../metrics/metric.ts";
import { isScored, type Outcome, outputText, type Scored } from "../../program/outcome.ts";
import { isRecord, structureIn } from "../../text/json.ts";
import { phraseFinder } from "../../text/words.ts";
import { listed, type Oddity } from "./oddity.ts";

/** Replies that lose by their form, are cut off or do not come; and a seed that leaves nothing to gain. */
export function replyOddities(outcomes: readonly Outcome[], examples: readonly Example[], metric: Metric): Oddity[] {
  const scored = outcomes.filter(isScored);
  const targets = new Map(examples.map(({ id, target }) => [id, target]));
  const ofAll = ({ length }: readonly Outcome[]) => `${length} of the seed's ${outcomes.length} replies`;
  const cut = scored.filter(({ trace }) => Object.values(trace).some(({ finish }) => finish === "length"));
  const buried = scored.filter((one) => !cut.includes(one) && one.score === 0 && holds(one, targets.get(one.example)));
  const unscored = outcomes.filter((outcome) => outcome.kind === "unscored");
  const right = scored.filter(isSuccess);
  // Where a metric looks for the answer, a wrong reply may well mention the right one on its way.
  const telling = metric.name === "exact match" ? 0.1 : 0.5;
  const oddities: (Oddity | false)[] = [
    buried.length >= Math.max(1, telling * scored.length) && {
      kind: "format",
      example: buried[0].example,
      message: `${ofAll(buried)} hold the target, but score 0. In example ${buried[0].example} the reply is ` +
        `${listed([outputText(buried[0])])}, and the target ${listed([targetText(targets.get(buried[0].example))])}.`,
      remedy: `The search would pay to learn the format. ${
        formatRemedy(buried[0], targets.get(buried[0].example), metric)
      }`,
    },
    cut.length > 0 && {
      kind: "cut off",
      example: cut[0].example,
      message: `${ofAll(cut)} ${cut.length === 1 ? "was" : "were"} cut off by the token limit, as in example ${
        cut[0].example
      }.`,
      remedy: "Raise or leave out --max-tokens, or give --thinking off.",
    },
    unscored.length > 0 && {
      kind: "unanswered",
      example: unscored[0].example,
      message: `${ofAll(unscored)} could not be scored. In example ${unscored[0].example}: ${unscored[0].reason}`,
      remedy: "Once that is mended, --retry asks again.",
    },
    scored.length >= 5 && right.length >= 0.95 * scored.length && {
      kind: "nearly perfect",
      message: `${ofAll(right)} are right already, so there is little to gain.`,
      remedy: "Add harder examples, try a cheaper --model, or check that --input does not give the target away.",
    },
  ];
  return oddities.filter((oddity) => oddity !== false);
}

/** Whether a reply has the target's words in a row: those of any member of a list, or of every value of an object. */
function holds(outcome: Scored, target: unknown): boolean {
  const has = phraseFinder(outputText(outcome));
  const isHeld = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.some(isHeld);
    if (isRecord(value)) return Object.values(value).filter((part) => part !== null && part !== "").every(isHeld);
    return /[\p{L}\p{N}]/u.test(targetText(value)) && has(targetText(value));
  };
  return isHeld(structureIn(target) ?? target);
}

function formatRemedy(outcome: Scored, target: unknown, { name }: Metric): string {
  const text = targetText(target);
  const own = "give a metric that takes the answer out of the reply with --config.";
  if (name !== "exact match") return `Ask for the bare answer in the prompt, or ${own}`;
  if (isRecord(structureIn(target) ?? target)) {
    return "Use --metric fields, which finds the JSON and scores each field.";
  }
  if (/^[A-J]$/.test(text)) return "Use --metric choice, which finds the letter.";
  if (/^-?[\d.,/]+$/.test(text)) return "Use --metric math, which finds the number.";
  const isJson = structureIn(outputText(outcome).replace(/```\w*/g, "")) !== undefined;
  return isJson ? `Ask for the bare answer, or ${own}` : `Ask for the bare answer, use --metric judge, or ${own}`;
}
