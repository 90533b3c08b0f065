import { mean } from "simple-statistics";
import { z } from "zod";
import { type Example, targetText } from "../examples/example.ts";
import { asMetric, type Metric, type MetricFunction } from "../metrics/metric.ts";
import { limitFor } from "../models/reply-limit.ts";
import { NEAREST } from "../text/options.ts";
import { type App, checkApp, type CheckedApp } from "./app/declare.ts";
import { appBlueprint, type Blueprint, blueprintOf, type NodeRecord, nodesOf, seedOf } from "./blueprint.ts";
import { layoutSchema, type MessageLayout, namedFields, type PlacedLayout, promptFields } from "./layout.ts";
import {
  asksModel,
  type FunctionInput,
  type FunctionNode,
  type ModelNode,
  type Nodes,
  type ProgramNode,
  type Prompts,
} from "./nodes.ts";
import { askedSpans, templateSpans, unfilledIn } from "./kept.ts";
import { placeholders as namesIn, resolve, valuesOf } from "./placeholders.ts";
import { underFormerRules } from "../metrics/rules.ts";
import { isScored, type Scores } from "./outcome.ts";

/** A prompt to improve, and the way to score it. */
export interface Task extends MessageLayout {
  metric: Metric | MetricFunction;
  /** Set by `workflow()`. The layouts are then the nodes' own, and `prompt` is their prompts as one text. */
  nodes?: Nodes;
  /** Set by `program()`. `prompt` is then its prompts as one text. */
  app?: App;
}

/** A task that has been checked. */
export interface Program {
  layout: Blueprint;
  /** Each comes after those it needs, and the last gives the output. A single prompt is one node. */
  nodes: Readonly<Record<string, ProgramNode>>;
  seed: Prompts;
  metric: Metric;
  /** A user's own function, which runs in place of the nodes. */
  app?: CheckedApp;
}

/** What may be said of a workflow as a whole. */
const SHARED = ["description", "demonstrations"];

const taskSchema = layoutSchema.safeExtend({
  metric: z.unknown().optional(),
  nodes: z.unknown().optional(),
  app: z.unknown().optional(),
});

/**
 * Checks a task against its examples before anything is spent, and makes it a program, of one node or more. Under the
 * `former` rules, it sends and scores as version 0.1.0 did.
 */
export function compile(task: Task, examples: readonly Example[], former?: boolean): Program {
  const { data, error } = taskSchema.safeParse(task, NEAREST);
  if (error) throw new TypeError(`The task is not valid:\n${z.prettifyError(error)}`);
  const { metric: _, nodes: __, app: ___, ...own } = data;
  const declared = task.nodes;
  const parts = task.app ? appBlueprint(task.app) : declared && blueprintOf(declared);
  const layout = { ...own, ...parts, ...former && { former } } as Blueprint;
  const stray = parts &&
    Object.entries(own).find(([key, value]) =>
      key === "prompt" ? value !== layout.prompt : !SHARED.includes(key) && value !== undefined
    );
  if (stray && task.app) throw new TypeError(`A program makes its own calls, so its task takes no '${stray[0]}'.`);
  if (stray) throw new TypeError(`In a workflow, '${stray[0]}' belongs to a node: give it to workflow() there.`);

  const nodes = Object.entries(nodesOf(layout)).map(([name, record], i, all): [string, ProgramNode] => {
    if (!("prompt" in record)) {
      const run = (given: FunctionInput) => (declared![name] as FunctionNode).run(given);
      return [name, { ...record, kind: "function", placeholders: [], run }];
    }
    const owner = task.app ? `The prompt "${name}"` : declared ? `Node "${name}"` : "The task";
    const placeholders = task.app ? variablesIn(record.prompt) : checkFields(owner, record, examples);
    const keep = askedSpans(owner, record.prompt, record.keep);
    const kept = [...new Set([...keep, ...former ? [] : templateSpans(record.prompt, placeholders)])];
    const model = (declared?.[name] as ModelNode | undefined)?.model;
    const { demonstrations = own.demonstrations } = record;
    const kind = record.frozen ? "frozen" : "tunable";
    const firstLimit = record.firstLimit ?? (record.maxTokens ? undefined : guessLimit(i === all.length - 1, examples));
    return [name, {
      ...record,
      kind,
      placeholders,
      keep,
      kept,
      model,
      demonstrations,
      firstLimit,
      ...task.app && { inApp: true },
    }];
  });
  const metric = former ? underFormerRules(asMetric(task.metric)) : asMetric(task.metric);
  return {
    layout,
    nodes: Object.fromEntries(nodes),
    seed: seedOf(layout),
    metric,
    app: task.app && checkApp(task.app),
  };
}

/** Only the last node's replies are meant to be like the targets. */
function guessLimit(isLast: boolean, examples: readonly Example[]): number {
  const targets = examples.flatMap(({ target }) => target === undefined ? [] : targetText(target));
  return isLast && targets.length > 0 ? limitFor(targets) : 1024;
}

/** A program fills in its own variables, so each must stay. */
function variablesIn(prompt: string): string[] {
  return namesIn(unfilledIn(prompt, []).join(" "));
}

/** The model calls that scoring one example takes. A user's program is judged by its `seed`'s outcomes, if it has them. */
export function callsPerExample({ nodes, metric, app }: Program, seed?: Pick<Scores, "outcomes">): number {
  const counts = app && seed?.outcomes.filter(isScored)
    .map(({ trace }) => Object.keys(trace).filter((name) => name.startsWith("call ")).length);
  const own = counts?.length ? mean(counts) : Object.values(nodes).filter(asksModel).length;
  return own + (metric.calls ?? 0);
}

/** Checks that every example can fill a node's placeholders, and gives those of its prompt. */
function checkFields(owner: string, node: NodeRecord & PlacedLayout, examples: readonly Example[]): string[] {
  const outputs = Object.fromEntries(node.needs.map((need) => [need, ""]));
  const first = { ...examples[0], outputs };
  const needed = namedFields(node, first);
  for (const example of examples) {
    const known = valuesOf({ ...example, outputs });
    const unknown = needed.find((name) => !resolve(name, known, node.former));
    if (unknown) {
      const choices = [...known.keys()].map((name) => `{${name}}`).join(", ");
      throw new Error(`${owner} has {${unknown}}, which example ${example.id} lacks. It has ${choices}.`);
    }
  }
  if (node.template && needed.length + node.needs.length === 0) {
    throw new Error(`${owner}'s template must show the input: add {input} or {column}.`);
  }
  return promptFields(node, first);
}
