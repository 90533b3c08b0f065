import { z } from "zod";
import type { Example } from "../examples/example.ts";
import type { Task } from "../program/task.ts";
import type { Read } from "./files.ts";

/** A task and its examples, ready for `split()`, `openRun()` and `evaluate()`. */
export interface Benchmark {
  task: Task;
  examples: Example[];
  /** Under retrieval, the passages that each example's `context` was drawn from. */
  corpus?: readonly string[];
}

/** The ways to grade a short answer. */
export const GRADERS = ["exact", "f1", "judge"] as const;

/** The options that only some benchmarks take. */
export interface LoaderOptions {
  /** For question answering: replaces the benchmark's own grader. */
  grader?: typeof GRADERS[number];
  /** For GPQA: decides the order of the options. */
  seed?: number;
  /** For HotpotQA: adds training questions, and marks the validation questions as the test set. */
  train?: boolean;
  /** For MedQA, which has no passages: some to retrieve from. */
  corpus?: readonly string[];
}

/** How one benchmark is made from its files. */
export interface Loader {
  /** The forms that the papers use it in. The first is the default. */
  variants?: readonly string[];
  takes?: readonly (keyof LoaderOptions)[];
  load(read: Read, options: LoaderOptions & { variant?: string }): Promise<Benchmark>;
}

/** An id, which a file may hold as a number. */
export const id: z.ZodType<string> = z.union([z.string(), z.number(), z.bigint()]).transform(String);

/** A list of texts. */
export const texts: z.ZodType<string[]> = z.array(z.string());

/** A template that follows the input with the answer's format. It is no part of the prompt, so no rewrite can lose it. */
export function ending(format: string): string {
  return `{input}\n\n${format}`;
}

/** Asks for what the mathematical graders read. */
export const BOXED: string = ending(String.raw`Keep the working short, and finish with the result in one \boxed{}.`);

/** Asks for what `multipleChoice()` reads. */
export const LETTER: string = ending('Keep the reasoning short, and finish with a line "Answer: <letter>".');

/** A question over its options, which are lettered from A. */
export function withOptions(question: string, options: readonly string[]): string {
  return `${question}\n\n${options.map((option, i) => `${String.fromCharCode(65 + i)}. ${option}`).join("\n")}`;
}
