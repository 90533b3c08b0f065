import { z } from "zod";
import type { Splits } from "../examples/example.ts";
import type { Budget } from "../models/meter.ts";
import type { Optimizer } from "../optimizers/optimizer.ts";
import type { Task } from "../program/task.ts";
import type { RunOptions, TestOptions } from "../run/setup.ts";
import { NEAREST } from "../text/options.ts";

/** Further columns for a run's row in the study's tables, such as the size of a set. */
export type Tags = Readonly<Record<string, string | number | boolean>>;

/** An optimizer, with the form that it takes each task in. */
export interface Arm {
  optimizer: Optimizer;
  task?: (task: Task) => Task;
  tags?: Tags;
}

/** What a study is made of: a run for each optimizer, task and seed. */
export interface StudyOptions extends Pick<RunOptions, "model" | "reflector" | "cache" | "signal">, TestOptions {
  /** In a list, each goes by its own name. */
  optimizers: readonly Optimizer[] | Readonly<Record<string, Optimizer | Arm>>;
  tasks: Readonly<Record<string, { task: Task; data: Splits; tags?: Tags }>>;
  /** `[0]` by default. */
  seeds?: readonly number[];
  budgetPerRun?: Budget;
}

/** A run's place in the grid. */
export interface StudyCell {
  optimizer: string;
  task: string;
  seed: number;
  tags: Tags;
}

const tags = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const any = z.unknown().optional();
const some = (value: object) => Object.keys(value).length > 0;

/** Checks a cell. */
export const cellSchema: z.ZodType<StudyCell> = z.object({
  optimizer: z.string(),
  task: z.string(),
  seed: z.int(),
  tags,
});

const optionsSchema = z.strictObject({
  optimizers: z.union([z.array(z.looseObject({})), z.record(z.string(), z.looseObject({ tags: tags.optional() }))])
    .refine(some, "must name an optimizer"),
  tasks: z.record(z.string(), z.object({ task: z.looseObject({}), data: z.looseObject({}), tags: tags.optional() }))
    .refine(some, "must name a task"),
  seeds: z.array(z.int()).min(1).optional(),
  model: any,
  reflector: any,
  cache: any,
  signal: any,
  passes: any,
  rescore: any,
  budgetPerRun: any,
});

/** The runs of a study. Those that can share replies are next to each other. */
export function grid(options: StudyOptions): { cell: StudyCell; options: RunOptions }[] {
  const { error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new TypeError(`The study is not valid:\n${z.prettifyError(error)}`);
  const { optimizers, tasks, seeds = [0], passes = 3, rescore = true, budgetPerRun: budget, ...shared } = options;
  const named: [string, Optimizer | Arm][] = Array.isArray(optimizers)
    ? optimizers.map((optimizer) => [optimizer.name, optimizer])
    : Object.entries(optimizers);
  const runs = Object.entries(tasks).flatMap(([name, { task, data, tags }]) =>
    seeds.flatMap((seed) =>
      named.map(([label, given]) => {
        const arm = "optimizer" in given ? given : { optimizer: given };
        const { optimizer } = arm;
        return {
          cell: { optimizer: label, task: name, seed, tags: { ...tags, ...arm.tags } },
          options: {
            ...shared,
            task: arm.task?.(task) ?? task,
            data,
            optimizer,
            seed,
            budget,
            test: { passes, rescore },
          },
        };
      })
    )
  );
  const twins = [...Map.groupBy(runs, ({ cell }) => placeOf(cell).toLowerCase()).values()].find((same) => same[1]);
  if (twins) {
    throw new Error(
      `Two runs would share the folder ${placeOf(twins[0].cell)}: ${nameOf(twins[0].cell)}, and ` +
        `${
          nameOf(twins[1].cell)
        }. Give each optimizer and task its own name, as in { name: optimizer }, and each seed once.`,
    );
  }
  return runs;
}

/** A run's folder, within its study's. */
export function placeOf({ task, optimizer, seed }: StudyCell): string {
  return [task, optimizer, `seed-${seed}`].map((name) => name.replace(/^\.|^$|[^\p{L}\p{N}+.-]+/gu, "_")).join("/");
}

/** A run, in words. */
export function nameOf({ task, optimizer, seed }: StudyCell): string {
  return `${optimizer} on ${task}, seed ${seed}`;
}
