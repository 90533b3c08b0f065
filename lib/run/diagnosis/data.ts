// What is odd about the examples, which takes no call to see.
import { sum } from "simple-statistics";
import { type Example, inputKey, inputText, SPLITS, type Splits, targetText } from "../../examples/example.ts";
import { labelCounts, labelsOf } from "../../examples/labels.ts";
import { tidy } from "../../metrics/forms.ts";
import type { Metric } from "../../metrics/metric.ts";
import { structureIn } from "../../text/json.ts";
import { counted, percent } from "../../text/numbers.ts";
import { listed, type Oddity } from "./oddity.ts";

/** Targets that contradict each other, labels that are missing or rare, and lists that may be misread. */
export function dataOddities(data: Splits, metric: Metric): Oddity[] {
  const all = SPLITS.flatMap((name) => data[name]);
  return [conflicts(all), unseen(data, all), rare(all, metric), lists(all, metric)].filter((one) => one !== undefined);
}

function conflicts(all: readonly Example[]): Oddity | undefined {
  const byTarget = (same: Example[]) => [...Map.groupBy(same, ({ target }) => tidy(targetText(target))).values()];
  const divided = [...Map.groupBy(all, inputKey).values()].map(byTarget).filter(({ length }) => length > 1);
  if (divided.length === 0) return undefined;
  const rows = sum(divided.map((sides) => sides.flat().length));
  const attainable = sum(divided.map((sides) => Math.max(...sides.map(({ length }) => length))));
  const [[one], [other]] = divided[0];
  return {
    kind: "conflicts",
    example: one.id,
    message:
      `${counted(divided.length, "input")} in ${rows} rows ${divided.length === 1 ? "has" : "have"} conflicting ` +
      `targets, so no prompt can match more than ${percent(1 - (rows - attainable) / all.length)} of the examples. ` +
      `${listed([inputText(one.input)])} has ${listed([targetText(one.target)])} in example ${one.id}, and ` +
      `${listed([targetText(other.target)])} in example ${other.id}.`,
    remedy: "Mend those labels, or add the column that tells the rows apart to --input.",
  };
}

function unseen({ train }: Splits, all: readonly Example[]): Oddity | undefined {
  const known = new Set(train.flatMap(labelsOf));
  const missing = [...labelCounts(all)?.keys() ?? []].filter((label) => !known.has(label));
  if (missing.length === 0) return undefined;
  const { id } = all.find((example) => labelsOf(example).includes(missing[0]))!;
  return {
    kind: "unseen labels",
    example: id,
    message: `Training has no example of ${counted(missing.length, "label")}: ${listed(missing)}, as in example ${id}.`,
    remedy: "Give training more rows with --split, or split with { stratify: true }.",
  };
}

/** From this share on, a label is so common that giving it always looks good. */
const DOMINANT = 0.8;

function rare(all: readonly Example[], { name }: Metric): Oddity | undefined {
  const [label, count] = [...labelCounts(all) ?? []].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (name !== "exact match" || !(count >= DOMINANT * all.length)) return undefined;
  return {
    kind: "rare label",
    message: `Always answering ${listed([label])} would score ${percent(count / all.length)}.`,
    remedy: "If the rarer labels matter, use --metric macro-f1 or --metric balanced-accuracy.",
  };
}

function lists(all: readonly Example[], { name }: Metric): Oddity | undefined {
  const listOf = ({ target }: Example) => structureIn(target) ?? target;
  const isSeveral = (list: unknown) => Array.isArray(list) && list.length > 1 && typeof list[0] === "string";
  const example = name === "exact match" ? all.find((one) => isSeveral(listOf(one))) : undefined;
  return example && {
    kind: "lists",
    example: example.id,
    message: `Any one member of a list counts as right, as in example ${example.id}: ${
      listed(listOf(example) as string[])
    }.`,
    remedy: "If a reply must give them all, use --metric labels.",
  };
}
