import { z } from "zod";
import { type Example, type Input, inputText, isConversation } from "../examples/example.ts";
import { asMetric, type Metric, type MetricFunction } from "../metrics/metric.ts";
import type { ChatRequest, Message, Tool } from "../models/model.ts";
import { fields, fill, placeholders } from "./placeholders.ts";
import type { Given, Prompts, Workflow } from "./workflow.ts";

/** All of a task but its metric: plain data, from which the messages can be made again. */
export interface Layout {
  /** The seed prompt. It is the system message; or the user's message, if it names a column as `{column}`. */
  prompt: string;
  /** What the task is, for the reflector. */
  description?: string;
  /** The user's message, with `{column}` placeholders. With `{prompt}` in it, no system message is sent. */
  template?: string;
  /** Fixed example turns, sent before each input. The search does not change them. */
  turns?: readonly { input: Input; output: string }[];
  /** The possible replies, to which the embedded model is held. */
  labels?: readonly string[];
  /** Whether a reply may list several of the labels. */
  severalLabels?: boolean;
  /** A JSON schema for the reply. */
  schema?: Record<string, unknown>;
  tools?: Tool[];
  /** Left to the server if absent; the embedded model is then greedy. */
  temperature?: number;
  /** The limit on a reply: 4,096 by default. */
  maxTokens?: number;
}

/** A prompt to improve, and the way to score it. */
export interface Task extends Layout {
  metric: Metric | MetricFunction;
}

/** A task as the evaluator takes it. */
export interface Program {
  workflow: Workflow;
  seed: Prompts;
  metric: Metric;
}

/** The name of the node in a task of one prompt. */
export const NODE = "main";

const text = z.string().regex(/\S/, "must not be empty");

/** Checks a layout. */
export const layoutSchema = z.strictObject({
  prompt: text.trim(),
  description: z.string().optional(),
  template: text.optional(),
  turns: z.array(z.object({ input: z.json(), output: z.string() })).optional(),
  labels: z.array(text).min(1).optional(),
  severalLabels: z.boolean().optional(),
  schema: z.record(z.string(), z.unknown()).optional(),
  tools: z.array(z.looseObject({})).optional(),
  temperature: z.number().nonnegative().optional(),
  maxTokens: z.int().positive().optional(),
}).refine((task) => !(task.labels && task.schema), "Give 'labels' or 'schema', not both") as z.ZodType<Layout>;

/** Checks a task against its examples before anything is spent, and makes it a workflow of one node. */
export function compile(task: Task, examples: readonly Example[]): Program & { layout: Layout } {
  const { metric, ...rest } = task;
  const { data: layout, error } = layoutSchema.safeParse(rest);
  if (error) throw new TypeError(`The task is not valid:\n${z.prettifyError(error)}`);
  const named = placeholders(layout.template ?? "").filter((name) => name !== "prompt");
  const needed = [...named, ...promptFields(layout, examples[0])];
  for (const example of examples) {
    const known = fields(example), unknown = needed.find((name) => !known.has(name));
    if (unknown) {
      const choices = [...known.keys()].map((name) => `{${name}}`).join(", ");
      throw new Error(`The task has {${unknown}}, which example ${example.id} lacks. It has ${choices}.`);
    }
  }
  if (layout.template && needed.length === 0) {
    throw new Error("The template must show the input: add {input} or {column}.");
  }
  const workflow = { [NODE]: { request: (prompt: string, given: Given) => request(layout, prompt, given) } };
  return { layout, workflow, seed: { [NODE]: layout.prompt }, metric: asMetric(metric) };
}

/** The columns that the seed prompt names. Every rewrite must name the same ones. */
export function promptFields({ prompt }: Layout, example: Pick<Example, "input" | "column">): string[] {
  return placeholders(prompt).filter((name) => fields(example).has(name));
}

/** The request that a prompt makes of an input. */
export function request(layout: Layout, prompt: string, example: Pick<Example, "input" | "column">): ChatRequest {
  const { template, turns = [], labels, severalLabels: several, schema, tools, temperature, maxTokens } = layout;
  const isTemplate = promptFields(layout, example).length > 0;
  const inSystem = template ? !placeholders(template).includes("prompt") : !isTemplate;
  const promptFor = (values: Map<string, string>) => isTemplate ? fill(prompt, values) : prompt;
  const turn = (input: Input): Message[] => {
    const values = fields({ input, column: example.column });
    if (template) return [{ role: "user", content: fill(template, values.set("prompt", promptFor(values))) }];
    if (isTemplate) return [{ role: "user", content: promptFor(values) }];
    return isConversation(input) ? [...input] : [{ role: "user", content: inputText(input) }];
  };
  const messages: Message[] = [
    ...inSystem ? [{ role: "system" as const, content: promptFor(fields(example)) }] : [],
    ...turns.flatMap(({ input, output }) => [...turn(input), { role: "assistant" as const, content: output }]),
    ...turn(example.input),
  ];
  return { messages, tools, temperature, maxTokens, format: labels ? { labels, several } : schema && { schema } };
}
