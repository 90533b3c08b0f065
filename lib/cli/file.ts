import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { type Example, readExamples, split, type Splits, type Task } from "../mod.ts";
import { columnFlags, columnsOf } from "./columns.ts";
import type { Config } from "./config.ts";
import { type Flags, refuse } from "./flags.ts";
import { metricAsked, metricOf } from "./metrics.ts";
import { readTask } from "./task.ts";

/** What a run works on, before the flags about its task are applied. */
export interface Material {
  name: string;
  task: Partial<Task> & Pick<Task, "metric">;
  /** Each way to split it: a new run's first, and then those that a stored run may have begun with. */
  splits: (() => Splits)[];
  /** All its rows, if it is no benchmark. */
  examples?: readonly Example[];
}

/** The flags about a user's own file. */
export const FILE_FLAGS = ["file", ...Object.keys(columnFlags)] as (keyof Flags)[];

const bundled = (name: string) => fileURLToPath(new URL(`../../data/examples/${name}`, import.meta.url));

/** The user's file, or the config's examples, or else the bundled tickets. */
export async function fromFile(flags: Flags, config: Config): Promise<Material> {
  const { file, seed, split: sizes } = flags;
  refuse(flags, ["from", "variant"], () => "--from and --variant need --benchmark");
  if (file === undefined) refuse(flags, ["input", "target"], () => "--input and --target need a FILE");
  if (file === undefined && !config.examples) {
    const columns = { "file": bundled("tickets.csv"), "input": ["text"], "target": ["team"], "split-column": "split" };
    const tickets = await fromFile({ ...flags, ...columns }, config);
    // Its splits are marked in the file, and its recorded results are of this order.
    const task = { ...await readTask(bundled("tickets.task.json")), ...tickets.task };
    return { ...tickets, task, splits: tickets.splits.slice(1) };
  }
  const own = metricAsked(flags) ? undefined : config.metric ?? config.task?.metric;
  const examples = file === undefined ? config.examples! : await readExamples(file, columnsOf(flags));
  const ways = [{ nearDuplicates: true, stratify: true }, { nearDuplicates: true }, {}];
  return {
    name: parse(file ?? flags.config!).name,
    task: { metric: own ?? metricOf(flags, examples) },
    examples,
    splits: ways.map((way) => () => split(examples, { sizes, seed, ...way })),
  };
}
