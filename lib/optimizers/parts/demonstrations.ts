import { z } from "zod";
import { type Example, inputText, targetText } from "../../examples/example.ts";
import { isSuccess, type Metric } from "../../metrics/metric.ts";
import { outputName, type Prompts } from "../../program/nodes.ts";
import type { Output } from "../../program/outcome.ts";
import { fill } from "../../program/placeholders.ts";
import type { Search } from "../optimizer.ts";
import { assertionsIn } from "../../examples/assertions.ts";

/** An example's input, and a reply to learn from. */
export interface Demonstration {
  id: string;
  input: string;
  reply: string;
}

/** The seed's prompts, each with its demonstrations. */
export function demonstrated({ history, nodes }: Search, shownTo: (node: string) => readonly Demonstration[]): Prompts {
  if (isPrivate(nodes)) {
    throw new Error(`This optimizer puts examples in the prompt, and the task's 'demonstrations' is "none".`);
  }
  return Object.fromEntries(
    Object.entries(history.candidates[0].prompts).map((
      [node, prompt],
    ) => [node, withDemonstrations(prompt, shownTo(node), nodes[node].placeholders.length > 0)]),
  );
}

/**
 * A prompt with demonstrations. They follow it, unless it is a template: then they come first, so that the input
 * stays last, and a placeholder in their text is spaced out, so that it is not filled in.
 */
export function withDemonstrations(
  prompt: string,
  shown: readonly Omit<Demonstration, "id">[],
  isTemplate: boolean,
): string {
  if (shown.length === 0) return prompt;
  const text = shown.map(({ input, reply }, i) => `Example ${i + 1}\nInput: ${input}\nReply: ${reply}`).join("\n\n");
  if (!isTemplate) return `${prompt}\n\n${text}`;
  return `${spacedOut(text)}\n\n${prompt}`;
}

/** A text with its placeholders spaced out, so that a template does not fill them in. */
export function spacedOut(text: string): string {
  return fill(text, (_, written) => written.replaceAll("{", "{ ").replaceAll("}", " }"));
}

/** Whether a task forbids putting its examples in a prompt. */
export function isPrivate(nodes: Search["nodes"]): boolean {
  return Object.values(nodes).some(({ demonstrations }) => demonstrations === "none");
}

/** An example's input as a demonstration for a node has it. */
export function demonstratedInput(search: Pick<Search, "inputOf">, node: string, example: Example): string {
  return search.inputOf(node, example) || inputText(example.input);
}

/** The node whose replies the targets stand for, if it has a prompt to put them in. */
export function outputNode({ nodes }: Search): string | undefined {
  const name = outputName(nodes);
  return nodes[name].kind === "tunable" ? name : undefined;
}

/** Each example with its target for a reply; or nothing, where the target is absent or is no reply. */
export function labelled(
  search: Pick<Search, "metric" | "inputOf">,
  node: string,
  examples: readonly Example[],
): Promise<(Demonstration | undefined)[]> {
  return Promise.all(examples.map(async (example) => {
    const reply = await labelledReply(example, search.metric);
    const input = demonstratedInput(search, node, example);
    return reply === undefined ? undefined : { id: example.id, input, reply };
  }));
}

/** A reply as it is demonstrated. A call is put in words: as code, it would teach a model to type calls. */
export function replyText({ text, toolCalls = [] }: Pick<Output, "text" | "toolCalls">): string {
  return [text, ...toolCalls.map(({ function: call }) => callInWords(call.name, call.arguments))].filter(Boolean).join(
    "\n",
  );
}

function callInWords(name: string, json: string): string {
  return `(a call to the tool ${name}, with the arguments ${json})`;
}

const call = z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.unknown()) });

/** A list may hold alternatives, labels or shares, and a grader may want a box, so the metric is asked what is right. */
export async function labelledReply(example: Example, metric: Metric): Promise<string | undefined> {
  const { target } = example;
  if (target === undefined) return undefined;
  const { answer, shares } = Object(target);
  const core = answer ?? shares ?? target;
  if (assertionsIn(target) && answer === undefined) return undefined;
  const items = [core].flat();
  const first = targetText(items[0]);
  const whole = targetText(core);
  const forms = [first, items.map(targetText).join(", "), whole, targetText(target), `\\boxed{${first}}`];
  for (const form of new Set(forms)) if (await isRight(form, example, metric)) return form;
  const { data: wanted } = call.safeParse(items[0]);
  if (wanted) return callInWords(wanted.name, JSON.stringify(wanted.arguments));
  return typeof items[0] !== "object" ? first : metric.calls ? whole : undefined;
}

async function isRight(reply: string, example: Example, metric: Metric): Promise<boolean> {
  try {
    return isSuccess(await metric.score(reply, example));
  } catch {
    return false; // The metric needs a judge or a trace. A true fault of its own has already shown on the seed.
  }
}
