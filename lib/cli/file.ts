import { readFile } from "node:fs/promises";
import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { type Example, targetText } from "../examples/example.ts";
import { readLabels } from "../metrics/labels.ts";
import {
  exactMatch,
  judge,
  labelSet,
  mathEquivalence,
  type Metric,
  multipleChoice,
  readExamples,
  split,
  type Splits,
  type Task,
  tokenF1,
} from "../mod.ts";
import { columnsOf } from "./columns.ts";
import { UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";

/** What a run works on, before the flags about its task are applied. */
export interface Material {
  name: string;
  task: Partial<Task> & Pick<Task, "metric">;
  data: Splits;
  /** The split that pays no heed to near-duplicates, which a stored run may have begun with. */
  plainData?: Splits;
}

const metrics: Record<string, () => Metric> = {
  exact: exactMatch,
  f1: tokenF1,
  labels: labelSet,
  choice: multipleChoice,
  math: mathEquivalence,
  judge,
};

const bundled = (name: string) => fileURLToPath(new URL(`../../data/examples/${name}`, import.meta.url));

/** The user's file, or else the bundled tickets. */
export async function fromFile(flags: Flags): Promise<Material> {
  const { file, metric = "exact", seed } = flags;
  if (flags.from !== undefined || flags.variant !== undefined) {
    throw new UsageError("--from and --variant need --benchmark");
  }
  if (file === undefined) {
    if (flags.input || flags.target) throw new UsageError("--input and --target need a FILE");
    const tickets = await fromFile({
      ...flags,
      file: bundled("tickets.csv"),
      input: ["text"],
      target: "team",
      "split-column": "split",
    });
    return { ...tickets, task: { ...await readTask(bundled("tickets.task.json")), ...tickets.task } };
  }
  const columns = columnsOf(flags);
  if (!Object.hasOwn(metrics, metric)) {
    throw new UsageError(`--metric must be one of ${Object.keys(metrics).join(", ")}: received ${metric}`);
  }
  if (!flags.target && metric !== "judge") {
    throw new UsageError("--target must name a column, unless the metric is judge");
  }
  const examples = await readExamples(file, columns);
  const [data, plainData] = [true, false].map((nearDuplicates) =>
    split(examples, { sizes: flags.split, seed, nearDuplicates })
  );
  return { name: parse(file).name, task: { metric: metrics[metric]() }, data, plainData };
}

/** The fields of a task that a JSON file holds. */
export async function readTask(file: string): Promise<Partial<Task>> {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)));
  } catch (cause) {
    throw new Error(`Cannot read the task in ${file}: ${(cause as Error).message}`, { cause });
  }
}

/** The labels of a file that looks like classification. Left free, a small model answers the input instead. */
export function labelsIn(train: readonly Example[], metric: string = "exact"): Pick<Task, "labels" | "severalLabels"> {
  if (metric !== "exact" && metric !== "labels") return {};
  const all = train.flatMap(({ target }) =>
    metric === "labels" ? [...readLabels(target)] : [target].flat().map(targetText)
  );
  const labels = [...new Set(all)].filter(Boolean).sort();
  if (labels.length < 2 || labels.length > Math.min(40, all.length / 2)) return {};
  return { labels, severalLabels: metric === "labels" };
}
