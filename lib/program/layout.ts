import { z } from "zod";
import { type Input, inputText, isConversation } from "../examples/example.ts";
import type { ChatRequest, Message, Tool } from "../models/model.ts";
import { fill, type NodeInput, placeholders, resolve, type Values, valuesOf } from "./placeholders.ts";
import { jsonSchemaOf } from "./schema.ts";

/** Where a search may show training examples. */
export const DEMONSTRATIONS = ["inline", "turns", "none"] as const;

/** One model call: plain data, from which the messages can be made again. */
export interface MessageLayout {
  /**
   * The seed prompt. Columns that it names, as `{column}` or `{{column}}`, are filled in. It is the system message; or
   * the user's message, if that leaves no input to send.
   */
  prompt: string;
  /** Spans of the seed prompt that every candidate must hold, word for word. */
  keep?: readonly string[];
  /** What the task is, for the reflector. */
  description?: string;
  /** The user's message, with `{column}` placeholders. With `{prompt}` in it, no system message is sent. */
  template?: string;
  /** Fixed example turns, sent before each input. The search does not change them. */
  turns?: readonly { input: Input; output: string }[];
  /**
   * Where a search may show training examples: "inline" in the prompt, which is the default; as "turns" after the fixed
   * ones, if your application can send them; or "none", for private data.
   */
  demonstrations?: "inline" | "turns" | "none";
  /** The possible replies, to which the embedded model is held. */
  labels?: readonly string[];
  /** Whether a reply may list several of the labels. */
  severalLabels?: boolean;
  /** A JSON schema for the reply, or a zod schema. */
  // deno-lint-ignore no-explicit-any
  schema?: Record<string, any>;
  tools?: Tool[];
  /** Left to the server if absent; the embedded model is then greedy. */
  temperature?: number;
  /** A fixed limit on a reply. A reply that it cuts off scores 0. */
  maxTokens?: number;
  /** With no other `maxTokens`, the limit to try first, which grows if need be. By default it suits the targets. */
  firstLimit?: number;
}

/** A layout, with what follows from its place in a task and a run. */
export interface PlacedLayout extends MessageLayout {
  /** It is the task's only node, so no other can show the model a column. */
  alone?: boolean;
  /** Its run was begun under the rules of version 0.1.0, and keeps them. */
  former?: boolean;
}

const text = z.string().regex(/\S/, "must not be empty");

/** Checks a layout. */
export const layoutSchema = z.strictObject({
  prompt: text.trim(),
  keep: z.array(text.trim()).optional(),
  description: z.string().optional(),
  template: text.optional(),
  turns: z.array(z.object({ input: z.json(), output: z.string() })).optional(),
  demonstrations: z.enum(DEMONSTRATIONS).optional(),
  labels: z.array(text).min(1).optional(),
  severalLabels: z.boolean().optional(),
  schema: z.preprocess(jsonSchemaOf, z.record(z.string(), z.unknown())).optional(),
  tools: z.array(z.looseObject({})).optional(),
  temperature: z.number().nonnegative().optional(),
  maxTokens: z.int().positive().optional(),
  firstLimit: z.int().positive().optional(),
}).refine((task) => !(task.labels && task.schema), "Give 'labels' or 'schema', not both");

/** The placeholders of the seed prompt that a column or an output fills. Every rewrite must have the same ones. */
export function promptFields({ prompt, former }: PlacedLayout, source: NodeInput): string[] {
  const names = placeholders(prompt, former);
  const values = names.length > 0 && valuesOf(source);
  return values ? names.filter((name) => resolve(name, values, former)) : [];
}

/** Those, and the placeholders of the template. There a plain {name} must be filled, and any other may stay as text. */
export function namedFields(layout: PlacedLayout, source: NodeInput): string[] {
  const { template = "", former } = layout;
  const plain = placeholders(template, true);
  const named = placeholders(template, former)
    .filter((name) => name !== "prompt" && (plain.includes(name) || resolve(name, valuesOf(source))));
  return [...new Set([...named, ...promptFields(layout, source)])];
}

/** The columns of an input that neither the template nor the seed prompt names, if they name any. */
export function unnamedColumns(layout: PlacedLayout, source: NodeInput): string[] {
  const { input } = source;
  if (typeof input === "string" || isConversation(input)) return [];
  const values = valuesOf(source);
  const named = namedFields(layout, source).map((name) => resolve(name, values, layout.former)?.field);
  const isWhole = named.length === 0 || (named.includes("input") && !Object.hasOwn(input, "input"));
  return isWhole ? [] : Object.keys(input).filter((column) => !named.includes(column));
}

/** The columns that make the user's message, where the prompt names only others and so is the system message. */
function restOf(layout: PlacedLayout, source: NodeInput): string[] {
  return layout.alone && !layout.former && !layout.template ? unnamedColumns(layout, source) : [];
}

/** The request that a prompt makes of an input. Other nodes' outputs follow the input, unless they have a place. */
export function request(layout: PlacedLayout, prompt: string, source: NodeInput): ChatRequest {
  const { template, turns = [], labels, severalLabels: several, schema, tools, temperature, maxTokens } = layout;
  const { former } = layout;
  const isTemplate = promptFields(layout, source).length > 0;
  const named = namedFields(layout, source);
  const columns = restOf(layout, source);
  const inSystem = template ? !placeholders(template, former).includes("prompt") : !isTemplate || columns.length > 0;
  const filled = (text: string, values: Values) => fill(text, (name) => resolve(name, values, former)?.text, former);
  const promptFor = (values: Values) => isTemplate ? filled(prompt, values) : prompt;
  const turn = ({ input, outputs = {} }: NodeInput): Message[] => {
    const values = valuesOf({ input, outputs, column: source.column });
    const rest = Object.keys(outputs).filter((name) => !named.includes(name)).map((name) => labelled(name, outputs));
    const user = (...parts: string[]): Message[] =>
      parts.length > 0 ? [{ role: "user", content: parts.filter(Boolean).join("\n\n") }] : [];
    if (template) return user(filled(template, values.set("prompt", promptFor(values))), ...rest);
    if (columns.length > 0) return user(columnsText(input, columns));
    if (isTemplate) return user(promptFor(values), ...rest);
    if (isConversation(input)) return [...input, ...user(...rest)];
    return user(rest.length > 0 ? values.get("input")! : inputText(input), ...rest);
  };
  const messages: Message[] = [
    ...inSystem ? [{ role: "system" as const, content: promptFor(valuesOf(source)) }] : [],
    ...turns.flatMap(({ input, output }) => [...turn({ input }), { role: "assistant" as const, content: output }]),
    ...turn(source),
  ];
  return { messages, tools, temperature, maxTokens, format: labels ? { labels, several } : schema && { schema } };
}

/** One column goes as it is, and several each under its name. */
function columnsText(input: Input, columns: readonly string[]): string {
  if (typeof input === "string" || isConversation(input)) return inputText(input);
  return columns.length === 1 ? input[columns[0]] : columns.map((name) => labelled(name, input)).join("\n");
}

/**
 * All that a node is shown besides its fixed text: from the example, and from other nodes. A function, which has no
 * layout, is given everything.
 */
export function shown(layout: PlacedLayout | undefined, source: NodeInput): { own: string[]; received: string[] } {
  const values = valuesOf(source);
  const outputs = Object.keys(source.outputs ?? {});
  const named = layout ? [...namedFields(layout, source), ...restOf(layout, source)] : [];
  const own = layout?.template || named.length > 0 ? named.filter((name) => !outputs.includes(name)) : ["input"];
  const text = (name: string) => name === "input" ? values.get(name)! : `${name}: ${resolve(name, values)?.text}`;
  return { own: own.map(text), received: outputs.map(text) };
}

function labelled(name: string, texts: Readonly<Record<string, string>>): string {
  return `${name}: ${texts[name]}`;
}
