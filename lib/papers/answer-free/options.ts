import { z } from "zod";
import type { Example } from "../../examples/example.ts";
import { checkExamples } from "../../examples/split.ts";
import { adopted } from "../../models/adopt.ts";
import { asEmbedder, isEmbedder, type SdkEmbedder } from "../../models/ai-sdk/embedder.ts";
import { type Budget, checkBudget } from "../../models/meter.ts";
import { type AnyModel, type Embedder, type Model, modelSchema } from "../../models/model.ts";
import { compile, type Task } from "../../program/task.ts";
import type { RunOptions } from "../../run/setup.ts";
import { NEAREST } from "../../text/options.ts";
import { type Mode, MODES, questionOf } from "./prepare.ts";
import { type RewriterSettings, rewriterShape } from "./rewrite-question.ts";

/** What a rewriting experiment is made of. */
export interface RewritingOptions extends RewriterSettings, Pick<RunOptions, "seed" | "cache" | "signal"> {
  /** Each example's input has a `question` and a `context` that answers it. The task asks and grades in every condition. */
  datasets: Readonly<Record<string, { task: Task; examples: readonly Example[] }>>;
  rewriter: AnyModel;
  /** The model that takes the answer out of each context: by default, the rewriter. */
  remover?: AnyModel;
  /** The model that reviews rewrites, and that a grader asks: by default, the rewriter. */
  judge?: AnyModel;
  /** The models that answer. They are all given the same rewrites. */
  models: readonly AnyModel[];
  /** For the alignment of questions and contexts, which is left out without it. */
  embedder?: Embedder | SdkEmbedder;
  /** By default, answer-blind alone. */
  modes?: readonly Mode[];
  /** Caps on the whole life of the folder. */
  budget?: Budget;
}

const anyModel = modelSchema.transform(adopted);

const optionsSchema = z.strictObject({
  datasets: z.record(
    z.string(),
    z.object({ task: z.custom<Task>(Boolean), examples: z.custom<Example[]>(Array.isArray) }),
  )
    .refine((datasets) => Object.keys(datasets).length > 0, "must name a dataset"),
  rewriter: anyModel,
  remover: anyModel.optional(),
  judge: anyModel.optional(),
  models: z.array(anyModel).min(1)
    .refine((models) => new Set(models.map(({ name }) => name)).size === models.length, "must have different names"),
  embedder: z.custom<Embedder | SdkEmbedder>(isEmbedder, "must embed").transform(asEmbedder).optional(),
  modes: z.array(z.enum(MODES)).min(1).default(["answer-blind"]).transform((modes) => [...new Set(modes)]),
  budget: z.custom<Budget>().default({}),
  seed: z.int().default(0),
  cache: z.string().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  ...rewriterShape,
});

/** The options, checked and complete. */
export type RewritingSetup = z.infer<typeof optionsSchema> & Record<"remover" | "judge", Model>;

/** Checks the options, and each dataset, before anything is spent. */
export function checkRewriting(options: RewritingOptions): RewritingSetup {
  const { data, error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new TypeError(`The experiment is not valid:\n${z.prettifyError(error)}`);
  checkBudget(data.budget);
  for (const [name, dataset] of Object.entries(data.datasets)) {
    try {
      dataset.examples = [...checkExamples(dataset.examples, "examples")];
      dataset.examples.forEach(questionOf);
      if (dataset.task.nodes) throw new TypeError("Its task must be of one prompt, and is a workflow.");
      compile(dataset.task, [{ id: "text of any condition", input: "" }]);
    } catch (cause) {
      throw new TypeError(`Cannot use the dataset ${name}. ${(cause as Error).message}`, { cause });
    }
  }
  return { ...data, remover: data.remover ?? data.rewriter, judge: data.judge ?? data.rewriter };
}
