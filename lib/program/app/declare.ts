import { z } from "zod";
import type { Input } from "../../examples/example.ts";
import { settingsShape } from "../../models/define.ts";
import type { Price } from "../../models/usage.ts";
import { NEAREST } from "../../text/options.ts";
import { layoutSchema, type MessageLayout } from "../layout.ts";

/** What a program is given for one example. */
export interface AppContext<Name extends string = string> {
  /** The candidate's text for each prompt. */
  prompts: Readonly<Record<Name, string>>;
  /** Give it to the model's client. Its calls are then capped, cached, priced and shown to the reflector. */
  fetch: typeof fetch;
  /** Tells the reflector something, such as what was retrieved. */
  log(...values: unknown[]): void;
  /** Aborts when the example is given up. */
  signal: AbortSignal;
  /** The name of the run's model, for a program that can be moved to another. */
  model: string;
}

/** A prompt of a program, with what it is for and the spans that must stay. */
export type AppPrompt = Pick<MessageLayout, "prompt" | "description" | "keep">;

/** A user's own function, and the terms that it is run under. */
export interface App<Name extends string = string, Given extends Input = Input> {
  /** The seed prompts by name, the descriptions of tools included. Demonstrations go in the first. */
  prompts: Readonly<Record<Name, string | AppPrompt>>;
  /** Gives the output for an input: a text, or a value that is scored as its JSON. */
  run(input: Given, context: AppContext<Name>): unknown;
  /** The most calls to models for one example: 30 by default. An example that makes more scores 0. */
  maxCalls?: number;
  /** The most time for one example, less that in calls to models: five minutes by default. It is then unscored. */
  timeoutMs?: number;
  /** How many examples run at once, and how many calls each model has in flight: 8 by default. */
  concurrency?: number;
  /** The prices of the models that it calls, by name. The run's own models bring theirs. */
  prices?: Readonly<Record<string, Price>>;
  /** Any JSON that decides its outputs besides the text of `run`, such as a version. A run refuses to reopen if it changes. */
  settings?: unknown;
}

const { prompt, description, keep } = layoutSchema.shape;

const appSchema = z.strictObject({
  prompts: z.record(
    z.string(),
    z.preprocess(
      (given) => typeof given === "string" ? { prompt: given } : given,
      z.strictObject({ prompt, description, keep }),
    ),
  ).refine((prompts) => Object.keys(prompts).length > 0, "must name a prompt"),
  run: z.custom<App["run"]>((run) => typeof run === "function", "must be a function"),
  maxCalls: z.int().positive().default(30),
  timeoutMs: z.int().positive().max(2 ** 31 - 1).default(300_000),
  concurrency: settingsShape.concurrency,
  prices: z.record(z.string(), settingsShape.price.unwrap()).optional(),
  settings: z.json().optional(),
});

/** A program that has been checked, with its defaults. */
export type CheckedApp = z.infer<typeof appSchema>;

/** Checks a program. */
export function checkApp(app: App): CheckedApp {
  const { data, error } = appSchema.safeParse(app, NEAREST);
  if (error) throw new TypeError(`The program is not valid:\n${z.prettifyError(error)}`);
  return data;
}
