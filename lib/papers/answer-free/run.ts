import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Example } from "../../examples/example.ts";
import { checkExamples } from "../../examples/split.ts";
import { type Budget, checkBudget, Meter, total } from "../../models/meter.ts";
import { type Embedder, type Model, modelSchema } from "../../models/model.ts";
import type { Progress } from "../../program/scorer.ts";
import { compile, type Task } from "../../program/task.ts";
import type { Screen } from "../../run/screen.ts";
import type { RunOptions } from "../../run/setup.ts";
import { inSession } from "../../run/work.ts";
import { appendLines, readLines } from "../../store/lines.ts";
import { lock } from "../../store/lock.ts";
import { spendingSchema } from "../../store/schema.ts";
import { experiment } from "./experiment.ts";
import { readFindings, type Rewriting, writeFindings } from "./findings.ts";
import { type Mode, MODES, questionOf } from "./prepare.ts";
import { type RewriterSettings, rewriterShape } from "./rewrite-question.ts";

/** What a rewriting experiment is made of. */
export interface RewritingOptions extends RewriterSettings, Pick<RunOptions, "seed" | "cache" | "signal"> {
  /** Each example's input has a `question` and a `context` that answers it. The task asks and grades in every condition. */
  datasets: Readonly<Record<string, { task: Task; examples: readonly Example[] }>>;
  rewriter: Model;
  /** The model that reviews rewrites, and that a grader asks: by default, the rewriter. */
  judge?: Model;
  /** The models that answer. They are all given the same rewrites. */
  models: readonly Model[];
  /** For the alignment of questions and contexts, which is left out without it. */
  embedder?: Embedder;
  /** By default, answer-blind alone. */
  modes?: readonly Mode[];
  /** Caps on the whole life of the folder. */
  budget?: Budget;
}

const optionsSchema = z.strictObject({
  datasets: z.record(
    z.string(),
    z.object({ task: z.custom<Task>(Boolean), examples: z.custom<Example[]>(Array.isArray) }),
  )
    .refine((datasets) => Object.keys(datasets).length > 0, "must name a dataset"),
  rewriter: modelSchema,
  judge: modelSchema.optional(),
  models: z.array(modelSchema).min(1)
    .refine((models) => new Set(models.map(({ name }) => name)).size === models.length, "must have different names"),
  embedder: z.custom<Embedder>((model) => typeof Object(model).embed === "function", "must embed").optional(),
  modes: z.array(z.enum(MODES)).min(1).default(["answer-blind"]).transform((modes) => [...new Set(modes)]),
  budget: z.custom<Budget>().default({}),
  seed: z.int().default(0),
  cache: z.string().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  ...rewriterShape,
});

/** The options, checked and complete. */
export type Settings = z.infer<typeof optionsSchema> & { judge: Model };

/**
 * Runs the experiment of the answer-free-context paper. Its findings follow from its cached replies alone, so running
 * it again resumes it, and pays only for what is new.
 */
export async function runRewriting(folder: string, options: RewritingOptions, screen: Screen): Promise<Rewriting> {
  const settings = checked(options), { rewriter, judge, models, embedder } = settings;
  mkdirSync(folder, { recursive: true });
  using _ = lock(folder, `The experiment in ${folder} is already at work, in this process or another.`);
  const log = join(folder, "spending.jsonl"), spent = total(readLines(log, (line) => spendingSchema.parse(line), true));
  const meter = new Meter(settings.budget, spent, (change) => appendLines(log, [change]));
  const { cache = join(folder, "replies.sqlite"), signal } = settings, watch = screen.watch();
  const report = (label: string, progress: Progress) => watch?.hear({ kind: "progress", label, ...progress });
  const questions = await inSession(
    { meter, cache, signal, watch },
    (session) => experiment({ ...settings, session, report }),
  );
  writeFindings(folder, {
    rewriter: rewriter.name,
    judge: judge.name,
    embedder: embedder?.name,
    models: models.map(({ name }) => name),
    spent: meter.spent,
    questions,
  });
  return readFindings(folder, screen);
}

function checked(options: RewritingOptions): Settings {
  const { data, error } = optionsSchema.safeParse(options);
  if (error) throw new TypeError(`The experiment is not valid:\n${z.prettifyError(error)}`);
  checkBudget(data.budget);
  for (const [name, dataset] of Object.entries(data.datasets)) {
    try {
      (dataset.examples = [...checkExamples(dataset.examples, "examples")]).forEach(questionOf);
      if (dataset.task.nodes) throw new TypeError("Its task must be of one prompt, and is a workflow.");
      compile(dataset.task, [{ id: "text of any condition", input: "" }]);
    } catch (cause) {
      throw new TypeError(`Cannot use the dataset ${name}. ${(cause as Error).message}`, { cause });
    }
  }
  return { ...data, judge: data.judge ?? data.rewriter };
}
