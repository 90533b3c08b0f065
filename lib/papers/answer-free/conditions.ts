import { z } from "zod";
import type { Example } from "../../examples/example.ts";
import { asMetric, type Metric } from "../../metrics/metric.ts";
import { DEFAULT_MAX_TOKENS } from "../../models/model.ts";
import { placeholders } from "../../program/placeholders.ts";
import type { Task } from "../../program/task.ts";
import { readJson, schemaOf } from "../../reflection/inquire.ts";
import { FORMER_SINGLE_CALL } from "./former.ts";
import { SINGLE_CALL } from "./templates.ts";

/** The texts that a condition draws on. */
export type Texts = Record<"question" | "context" | "answerFree" | "rewrite", string>;

/** What the answering model is shown in each condition. AFC is the answer-free context. */
export const CONDITIONS = {
  "original": ["question"],
  "original+context": ["context", "question"],
  "original+afc": ["answerFree", "question"],
  "rewrite": ["rewrite"],
  "rewrite+afc": ["answerFree", "rewrite"],
  "single-call": ["answerFree", "question"],
} as const satisfies Record<string, (keyof Texts)[]>;

/** The name of a condition. */
export type Condition = keyof typeof CONDITIONS;

/** Room for the single call to write its rewrite, besides its answer. */
const REWRITE_TOKENS = { now: 512, former: 128 };

/** A benchmark's advice to rely on the context would handicap each condition whose context lacks the answer. */
const RELIANCE = / If a context comes with [^.]*, rely on [^.]*\.$/;

/** A condition as a task and its examples. The grader is always shown the original question, and its own target. */
export function posed(
  condition: Condition,
  given: Task,
  questions: readonly { example: Example; texts: Texts }[],
  former?: boolean,
): { task: Task; examples: Example[] } {
  const task = former ? given : { ...given, prompt: given.prompt.replace(RELIANCE, "") };
  const own = asMetric(task.metric);
  const asked = new Map(questions.map(({ example, texts }) => [example.id, texts.question]));
  const single = condition === "single-call";
  const metric: Metric = {
    ...own,
    score: (output, example, scoring) =>
      own.score(single ? answerIn(output) : output, { ...example, input: asked.get(example.id)! }, scoring),
  };
  const examples = questions.map(({ example: { id, target }, texts }) => {
    return { id, target, input: CONDITIONS[condition].map((name) => texts[name]).filter(Boolean).join("\n\n") };
  });
  if (!single) return { task: { ...task, metric }, examples };
  const { labels, maxTokens = DEFAULT_MAX_TOKENS, ...rest } = task;
  const schema = schemaOf(
    z.object({ question: z.string(), answer: labels ? z.enum(labels) : z.string() }),
  );
  const asking = former ? { prompt: `${task.prompt}\n\n${FORMER_SINGLE_CALL}` } : endingWith(task, SINGLE_CALL);
  const limit = maxTokens + REWRITE_TOKENS[former ? "former" : "now"];
  const firstLimit = task.maxTokens === undefined || task.maxTokens === task.firstLimit ? limit : undefined;
  return { task: { ...rest, ...asking, schema, metric, maxTokens: limit, firstLimit }, examples };
}

/** Puts a request after all else, wherever the task gives its own format. */
function endingWith({ prompt, template }: Task, request: string): Partial<Task> {
  const isTemplate = template === undefined && placeholders(prompt).length > 0;
  return isTemplate ? { prompt: `${prompt}\n\n${request}` } : { template: `${template ?? "{input}"}\n\n${request}` };
}

/** A reply that is not the JSON asked for is graded as it stands. */
function answerIn(text: string): string {
  const shape = z.object({ answer: z.coerce.string() });
  return readJson({ text, finish: "stop", usage: {} }, shape).value?.answer ?? text;
}
