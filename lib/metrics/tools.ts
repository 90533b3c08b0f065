import { z } from "zod";
import type { Tool, ToolCall } from "../models/model.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import type { Metric, Score } from "./metric.ts";
import { shapedTarget } from "./target.ts";

/** Settings of `toolCall()`. */
export interface ToolCallOptions {
  /** The task's tools. A call is checked against their schemas. */
  tools: readonly Tool[];
  /** Arguments that may be worded in any way, such as a summary. */
  freeText?: readonly string[];
}

const record = z.record(z.string(), z.unknown());
const call = z.object({ name: z.string(), arguments: record });
const calls = z.union([call.transform((one) => [one]), z.array(call).min(1)]);

type Call = z.infer<typeof call>;

/**
 * Scores a reply's first tool call against a target `{ name, arguments }`, or the best of a list of them. The score is
 * the mean of three parts, which `counts` keeps: `accuracy`, the right tool; `intent`, the share of that tool's
 * arguments that are right; and `adherence`, a known tool with JSON arguments that fit its schema.
 */
export function toolCall(options: ToolCallOptions): Metric {
  checkOptions("toolCall()", options, ["tools", "freeText"]);
  const { tools, freeText = [] } = options;
  if (!tools?.length) throw new TypeError("toolCall() needs the task's 'tools'");
  const schemas = new Map(tools.map(({ function: tool }) => [tool.name, schemaOf(tool)]));
  return {
    name: "tool call",
    settings: { tools: digest(tools).slice(0, 12), freeText },
    objective: "Get the right tool called, with the right arguments, as JSON that fits the tool's schema.",
    score(_output, example, scoring) {
      const targets = shapedTarget(example, calls, "{ name, arguments }, or a list of them");
      const unknown = targets.find(({ name }) => !schemas.has(name));
      if (unknown) throw new Error(`Example ${example.id} expects ${unknown.name}, which is not among the tools`);
      // Taking the best of several calls would reward a prompt that calls every tool.
      const made = scoring?.toolCalls?.[0]?.function;
      return targets.map((target) => compare(made, target, made && schemas.get(made.name), freeText))
        .reduce((a, b) => b.score > a.score ? b : a);
    },
  };
}

function schemaOf({ name, parameters = {} }: Tool["function"]): z.ZodType {
  try {
    return z.fromJSONSchema(parameters);
  } catch (cause) {
    throw new TypeError(`Cannot read the schema of the tool ${name}: ${(cause as Error).message}`, { cause });
  }
}

function compare(
  made: ToolCall["function"] | undefined,
  target: Call,
  schema: z.ZodType | undefined,
  freeText: readonly string[],
): Score {
  const counts = { accuracy: Number(made?.name === target.name), intent: 0, adherence: 0 };
  const faults: string[] = [];
  const given = made && readArguments(made.arguments);
  if (!made) faults.push("The reply called no tool.");
  else if (!schema) faults.push(`Wrong tool: there is none called ${made.name}.`);
  else if (!counts.accuracy) faults.push(`Wrong tool: the reply called ${made.name}.`);
  if (made && !given) faults.push("Broken JSON: the arguments are not a JSON object.");
  if (given && counts.accuracy) {
    const names = Object.keys({ ...target.arguments, ...given });
    const wrong = names.flatMap((name) =>
      argumentFault(name, given[name], target.arguments[name], freeText.includes(name)) ?? []
    );
    counts.intent = wrong.length === 0 ? 1 : 1 - wrong.length / names.length;
    faults.push(...wrong);
  }
  if (given && schema) {
    // Where the target itself strays from the schema, a reply that equals it must still score 1.
    const issue = counts.intent === 1 ? undefined : schema.safeParse(given).error?.issues[0];
    counts.adherence = Number(!issue);
    if (issue) faults.push(`The arguments break the tool's schema at "${issue.path.join(".")}": ${issue.message}.`);
  }
  const right = `The right call is ${target.name}(${JSON.stringify(target.arguments)}).`;
  const score = (counts.accuracy + counts.intent + counts.adherence) / 3;
  return { score, feedback: faults.length === 0 ? "Right." : [...faults, right].join(" "), counts };
}

/** Some servers send an empty text for a call with no arguments. */
function readArguments(text: string): Record<string, unknown> | undefined {
  try {
    return record.safeParse(JSON.parse(text.trim() || "{}")).data;
  } catch {
    return undefined; // Broken JSON is a wrong answer.
  }
}

/** A null argument is an absent one, since strict servers make a model write every optional argument. */
function argumentFault(name: string, given: unknown, wanted: unknown, free: boolean): string | undefined {
  if (digest(given ?? null) === digest(wanted ?? null)) return undefined;
  if (given === undefined || given === null) return `Missing argument: ${name}.`;
  if (wanted === undefined || wanted === null) return `Needless argument: ${name}.`;
  if (free && typeof given === "string" && given.trim() !== "") return undefined;
  return `Wrong argument: ${name} was ${JSON.stringify(given).slice(0, 300)}.`;
}
