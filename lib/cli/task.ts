import { assertionsIn } from "../examples/assertions.ts";
import { readText } from "../examples/decode.ts";
import { type Example, targetText } from "../examples/example.ts";
import { readLabels } from "../metrics/labels.ts";
import type { Task } from "../mod.ts";
import { UsageError } from "./command.ts";
import type { Config } from "./config.ts";
import type { Flags } from "./flags.ts";
import type { Model } from "../models/model.ts";
import { presetFor } from "../optimizers/parts/presets.ts";

/** The task: what the examples bring, then the config, then the file of `--task`, then the other flags. */
export async function taskOf(flags: Flags, config: Config, base: Partial<Task> & Pick<Task, "metric">): Promise<Task> {
  const stored = { ...base, ...config.task, ...flags.task && await readTask(flags.task), metric: base.metric };
  const { "prompt-file": file } = flags;
  if (file !== undefined && flags.prompt !== undefined) {
    throw new UsageError("Give --prompt or --prompt-file, not both");
  }
  const {
    prompt = file === undefined ? stored.prompt : await read(file, "prompt"),
    description = stored.description,
    demonstrations = stored.demonstrations,
    "max-tokens": maxTokens = stored.maxTokens,
  } = flags;
  if (!prompt?.trim()) {
    throw new UsageError(
      file ? `The prompt in ${file} is empty` : "--prompt must give the seed prompt, or --prompt-file",
    );
  }
  const spans = [...flags.keep ?? [], ...await Promise.all((flags["keep-file"] ?? []).map((one) => read(one, "span")))];
  const keep = spans.length > 0 ? [stored.keep ?? [], spans].flat() : stored.keep;
  return { ...stored, prompt, description, demonstrations, maxTokens, keep };
}

/** The fields of a task that a JSON file holds. */
export function readTask(file: string): Promise<Partial<Task>> {
  return read(file, "task", JSON.parse);
}

/** The text of a file that a flag names, or what `parse` makes of it. */
export async function read<T = string>(file: string, what: string, parse?: (text: string) => T): Promise<T> {
  try {
    const text = await readText(file);
    return parse ? parse(text) : text as T;
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    throw new Error(`Cannot read the ${what} in ${file}: ${code === "ENOENT" ? "there is no such file" : message}`, {
      cause,
    });
  }
}

/** The labels to hold an embedded model to, if the task has no form of its own. Left free, it answers the input instead. */
export function heldLabels(
  task: Task,
  model: Model,
  examples: readonly Example[],
): Pick<Task, "labels" | "severalLabels"> {
  const hasForm = task.labels || task.schema || task.nodes || task.app;
  return presetFor(model) === "quick" && !hasForm ? labelsIn(examples, task.metric) : {};
}

/** The labels of a file that looks like classification. */
export function labelsIn(train: readonly Example[], { name }: Task["metric"]): Pick<Task, "labels" | "severalLabels"> {
  const severalLabels = name === "micro-F1";
  if (!severalLabels && !["exact match", "macro-F1", "balanced accuracy"].includes(name)) return {};
  if (train.some(({ target }) => assertionsIn(target))) return {};
  const all = train.flatMap(({ target }) => severalLabels ? [...readLabels(target)] : [target].flat().map(targetText));
  const labels = [...new Set(all)].filter(Boolean).sort();
  if (labels.length < 2 || labels.length > Math.min(40, all.length / 2)) return {};
  return { labels, severalLabels };
}
