import { z } from "zod";
import { type Input, inputText, isConversation } from "../examples/example.ts";
import type { ChatRequest, Message, Tool } from "../models/model.ts";
import { fields, fill, type NodeInput, placeholders } from "./placeholders.ts";

/** Where a search may show training examples. */
export const DEMONSTRATIONS = ["inline", "turns", "none"] as const;

/** One model call: plain data, from which the messages can be made again. */
export interface MessageLayout {
  /** The seed prompt. It is the system message; or the user's message, if it names a column as `{column}`. */
  prompt: string;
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
  /** A JSON schema for the reply. */
  schema?: Record<string, unknown>;
  tools?: Tool[];
  /** Left to the server if absent; the embedded model is then greedy. */
  temperature?: number;
  /** The limit on a reply: 4,096 by default. */
  maxTokens?: number;
}

const text = z.string().regex(/\S/, "must not be empty");

/** Checks a layout. */
export const layoutSchema = z.strictObject({
  prompt: text.trim(),
  description: z.string().optional(),
  template: text.optional(),
  turns: z.array(z.object({ input: z.json(), output: z.string() })).optional(),
  demonstrations: z.enum(DEMONSTRATIONS).optional(),
  labels: z.array(text).min(1).optional(),
  severalLabels: z.boolean().optional(),
  schema: z.record(z.string(), z.unknown()).optional(),
  tools: z.array(z.looseObject({})).optional(),
  temperature: z.number().nonnegative().optional(),
  maxTokens: z.int().positive().optional(),
}).refine((task) => !(task.labels && task.schema), "Give 'labels' or 'schema', not both");

/** The columns and outputs that the seed prompt names. Every rewrite must name the same ones. */
export function promptFields({ prompt }: MessageLayout, source: NodeInput): string[] {
  return placeholders(prompt).filter((name) => fields(source).has(name));
}

/** The columns and outputs that the template or the seed prompt names. */
export function namedFields(layout: MessageLayout, source: NodeInput): string[] {
  const named = placeholders(layout.template ?? "").filter((name) => name !== "prompt");
  return [...new Set([...named, ...promptFields(layout, source)])];
}

/** The request that a prompt makes of an input. Other nodes' outputs follow the input, unless they have a place. */
export function request(layout: MessageLayout, prompt: string, source: NodeInput): ChatRequest {
  const { template, turns = [], labels, severalLabels: several, schema, tools, temperature, maxTokens } = layout;
  const isTemplate = promptFields(layout, source).length > 0;
  const named = namedFields(layout, source);
  const inSystem = template ? !placeholders(template).includes("prompt") : !isTemplate;
  const promptFor = (values: Map<string, string>) => isTemplate ? fill(prompt, values) : prompt;
  const turn = ({ input, outputs = {} }: NodeInput): Message[] => {
    const values = fields({ input, outputs, column: source.column });
    const rest = Object.keys(outputs).filter((name) => !named.includes(name)).map((name) => labelled(name, outputs));
    const user = (...parts: string[]): Message[] =>
      parts.length > 0 ? [{ role: "user", content: parts.filter(Boolean).join("\n\n") }] : [];
    if (template) return user(fill(template, values.set("prompt", promptFor(values))), ...rest);
    if (isTemplate) return user(promptFor(values), ...rest);
    if (isConversation(input)) return [...input, ...user(...rest)];
    return user(rest.length > 0 ? values.get("input")! : inputText(input), ...rest);
  };
  const messages: Message[] = [
    ...inSystem ? [{ role: "system" as const, content: promptFor(fields(source)) }] : [],
    ...turns.flatMap(({ input, output }) => [...turn({ input }), { role: "assistant" as const, content: output }]),
    ...turn(source),
  ];
  return { messages, tools, temperature, maxTokens, format: labels ? { labels, several } : schema && { schema } };
}

/**
 * All that a node is shown besides its fixed text: from the example, and from other nodes. A function, which has no
 * layout, is given everything.
 */
export function shown(layout: MessageLayout | undefined, source: NodeInput): { own: string[]; received: string[] } {
  const values = Object.fromEntries(fields(source));
  const outputs = Object.keys(source.outputs ?? {});
  const named = layout ? namedFields(layout, source) : [];
  const own = layout?.template || named.length > 0 ? named.filter((name) => !outputs.includes(name)) : ["input"];
  const text = (name: string) => name === "input" ? values.input : labelled(name, values);
  return { own: own.map(text), received: outputs.map(text) };
}

function labelled(name: string, texts: Readonly<Record<string, string>>): string {
  return `${name}: ${texts[name]}`;
}
