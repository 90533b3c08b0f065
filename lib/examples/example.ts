import { z } from "zod";
import type { Message } from "../models/model.ts";

/** What the model is given: text, named fields, or a conversation. */
export type Input = string | Readonly<Record<string, string>> | readonly Message[];

/** The three parts of the data. */
export const SPLITS = ["train", "calibration", "test"] as const;

/** The name of a part of the data. */
export type SplitName = typeof SPLITS[number];

/** One labelled example. */
export interface Example {
  /** Unique within its split. */
  id: string;
  input: Input;
  /** The right answer, as any JSON value that the metric understands. A judge can do without. */
  target?: unknown;
  /** The column that a text input came from: `{column}` stands for it in a template, as `{input}` does. */
  column?: string;
  /** Examples of one group stay on one side of a split, and count as one unit in an interval. */
  group?: string;
  split?: SplitName;
}

/** Examples to learn from, examples to choose by, and examples that only the verdict sees. */
export type Splits = Readonly<Record<SplitName, readonly Example[]>>;

/** Checks a message. */
export const messageSchema = z.looseObject({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string().nullable().default(null),
}) as z.ZodType<Message>;

/** Checks an example. */
export const exampleSchema: z.ZodType<Example> = z.object({
  id: z.union([z.string(), z.number().transform(String)]),
  input: z.union([z.string(), z.array(messageSchema).min(1), z.record(z.string(), z.string())]),
  target: z.json().optional(),
  column: z.string().optional(),
  group: z.string().optional(),
  split: z.enum(SPLITS).optional(),
});

/** Whether an input is a conversation. */
export function isConversation(input: Input): input is readonly Message[] {
  return Array.isArray(input);
}

/** An input as one text. */
export function inputText(input: Input): string {
  if (typeof input === "string") return input;
  const lines = isConversation(input) ? input.map((turn) => [turn.role, turnText(turn)]) : Object.entries(input);
  return lines.map(([name, text]) => `${name}: ${text}`).join("\n");
}

/** What a message says, and then the tools that it calls. */
function turnText({ content, tool_calls: calls }: Pick<Message, "content" | "tool_calls">): string {
  const made = (calls ?? []).map(({ function: call }) => call ? `${call.name}(${targetText(call.arguments)})` : "");
  return [content, ...made].filter(Boolean).join("\n");
}

/** A target as one text. */
export function targetText(target: unknown): string {
  return typeof target === "string" ? target : JSON.stringify(target) ?? "";
}

/** The same for inputs that differ only in case or spacing. */
export function inputKey({ input }: Example): string {
  return inputText(input).normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Two examples, by their places in a list. */
export type Link = readonly [number, number];

/** Gathers the examples that are not independent of each other: those that share an input or a group, or are linked. */
export function clusters<T extends Example>(examples: readonly T[], links: readonly Link[] = []): T[][] {
  const roots = examples.map((_, i) => i);
  const first = new Map<string, number>();
  const root = (i: number) => {
    while (roots[i] !== i) i = roots[i] = roots[roots[i]];
    return i;
  };
  examples.forEach((example, i) => {
    for (const key of [`input ${inputKey(example)}`, ...example.group ? [`group ${example.group}`] : []]) {
      if (!first.has(key)) first.set(key, i);
      roots[root(i)] = root(first.get(key)!);
    }
  });
  for (const [a, b] of links) roots[root(b)] = root(a);
  return [...Map.groupBy(examples, (_, i) => root(i)).values()];
}
