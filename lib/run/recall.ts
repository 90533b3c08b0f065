// Makes a stored run's task, metric and models again from its journal, where that holds all of them.
import { multipleChoice } from "../metrics/choice.ts";
import { balancedAccuracy, macroF1 } from "../metrics/classes.ts";
import { fields } from "../metrics/fields.ts";
import { judge } from "../metrics/judge.ts";
import { labelSet } from "../metrics/labels.ts";
import { mathEquivalence } from "../metrics/math.ts";
import type { Metric } from "../metrics/metric.ts";
import { exactMatch, tokenF1 } from "../metrics/text.ts";
import { toolCall } from "../metrics/tools.ts";
import { embedded, type EmbeddedOptions } from "../models/embedded.ts";
import { endpoint, type EndpointOptions } from "../models/endpoint.ts";
import type { Model, ModelRecord } from "../models/model.ts";
import type { Task } from "../program/task.ts";
import type { RunHeader } from "../store/schema.ts";
import { isSameSetting } from "./reopen.ts";

type Settings = Omit<RunHeader, "data">;

/** The task, less its metric. */
export function recalledTask({ task }: Settings): Omit<Task, "metric"> {
  const { app, nodes, ...layout } = task;
  if (app || Object.values(nodes ?? {}).some((node) => !("prompt" in node) || node.model)) {
    throw new Error(
      "The run's task has code or models of your own, which are not stored. Give its 'task', or a --config that has it.",
    );
  }
  return { ...layout, nodes: nodes as Task["nodes"] };
}

/** The metric, if it is one of ours and was given no function. */
export function recalledMetric({ metric: stored, task: { tools } }: Settings): Metric {
  const { model, extract: _, ...own } = Object(stored.settings);
  const makers: Record<string, () => Metric> = {
    "exact match": exactMatch,
    "token F1": tokenF1,
    "micro-F1": labelSet,
    "macro-F1": () => macroF1(own),
    "balanced accuracy": balancedAccuracy,
    "fields": () => fields(Object(stored.settings)),
    "multiple choice": () => multipleChoice(own),
    "math equivalence": () => mathEquivalence(own),
    "tool call": () => toolCall({ tools: tools ?? [], freeText: own.freeText }),
    "judge": () => judge({ ...own, model: model && recalledModel({ name: "", identity: model }, "metric") }),
  };
  const metric = Object.hasOwn(makers, stored.name) && makers[stored.name]();
  if (metric && isSameSetting(stored.settings, metric.settings)) return metric;
  throw new Error(
    `The run's metric, ${stored.name}, has code that is not stored. Give its 'metric', or a --config that has it.`,
  );
}

/** What an endpoint's identity says of it. What could be a secret was stored as a digest, and is left out. */
export function endpointSettings({ identity }: ModelRecord): Partial<EndpointOptions> & { lacks: string[] } {
  const { baseURL, model, extraBody, thinking } = identity as Partial<EndpointOptions>;
  const isVeiled = (value: unknown) => /\[[0-9a-f]{12}\]/.test(JSON.stringify(value ?? ""));
  const lacks = [...isVeiled(baseURL) ? ["--base-url"] : [], ...isVeiled(extraBody) ? ["--extra-body"] : []];
  return { baseURL, model, extraBody, thinking, lacks };
}

/** A model, if it is an `endpoint()` with no secret in its settings, or an `embedded()` one from Hugging Face. */
export function recalledModel(record: ModelRecord, option: string): Model {
  const { baseURL, model, lacks, ...rest } = endpointSettings(record);
  if (baseURL && model && lacks.length === 0) return endpoint({ baseURL, model, ...rest });
  const { weights, ...own } = record.identity;
  const [name, quantization] = String(weights).split(" ");
  if (name.includes("/")) return embedded({ model: name, quantization, ...own } as EmbeddedOptions);
  const flags = lacks.length > 0 ? `${lacks.join(" and ")} again` : "its flags or a --config";
  throw new Error(
    `The journal does not hold all of the run's ${option}. Give the '${option}', or the command ${flags}.`,
  );
}
