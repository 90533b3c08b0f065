import { z } from "zod";
import { type Example, targetText } from "../examples/example.ts";
import { isSuccess, type Metric, quoted } from "../metrics/metric.ts";
import { fill, placeholders } from "../workflow/placeholders.ts";

/** An input, and a reply to learn from. */
export interface Demonstration {
  input: string;
  reply: string;
}

/**
 * A prompt with demonstrations. They follow it, unless it is a template: then they come first, so that the input
 * stays last, and a placeholder in their text is spaced out, so that it is not filled in.
 */
export function withDemonstrations(prompt: string, shown: readonly Demonstration[], isTemplate: boolean): string {
  if (shown.length === 0) return prompt;
  const text = shown.map(({ input, reply }, i) => `Example ${i + 1}\nInput: ${input}\nReply: ${reply}`).join("\n\n");
  if (!isTemplate) return `${prompt}\n\n${text}`;
  return `${fill(text, new Map(placeholders(text).map((name) => [name, `{ ${name} }`])))}\n\n${prompt}`;
}

/** A call in words. Written as code, it would teach a model to type calls instead of making them. */
export function callInWords(name: string, json: string): string {
  return `(no text, but a call to the tool ${name} with the arguments ${json})`;
}

const call = z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.unknown()) });

/**
 * An example's target, written as a reply. A list may hold alternatives, labels or shares, and a grader may want a
 * box, so the metric is asked which way of writing it is right.
 */
export async function labelledReply(example: Example, metric: Metric): Promise<string> {
  const { id, target } = example;
  if (target === undefined) throw new Error(`Example ${id} has no target to demonstrate. Use bootstrapFewShot().`);
  const { answer, shares } = Object(target), core = answer ?? shares ?? target;
  const items = [core].flat(), first = targetText(items[0]), whole = targetText(core);
  for (
    const form of new Set([first, items.map(targetText).join(", "), whole, targetText(target), `\\boxed{${first}}`])
  ) {
    if (await isRight(form, example, metric)) return form;
  }
  const { data: wanted } = call.safeParse(items[0]);
  if (wanted) return callInWords(wanted.name, JSON.stringify(wanted.arguments));
  if (typeof items[0] !== "object") return first;
  if (metric.calls) return whole;
  throw new Error(`The target of example ${id} is not a reply, but ${quoted(whole)}. Use bootstrapFewShot().`);
}

async function isRight(reply: string, example: Example, metric: Metric): Promise<boolean> {
  try {
    return isSuccess(await metric.score(reply, example));
  } catch {
    return false; // The metric needs a judge or a trace. A true fault of its own has already shown on the seed.
  }
}
