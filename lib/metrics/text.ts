import { type Example, targetText } from "../examples/example.ts";
import { codeOf } from "../text/code.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import { type Metric, quoted, type Score, targetOf } from "./metric.ts";
import { type Assertion, assertionsIn, demandOf, holds } from "../examples/assertions.ts";
import { structureIn } from "../text/json.ts";
import { squadForm, tidy, wordForm } from "./forms.ts";
import { isFormer, replyOf } from "./rules.ts";

/** Settings of the metrics that compare text. */
export interface TextMetricOptions {
  /** Takes the answer out of a longer reply. */
  extract?: (output: string) => string;
  /** Replaces the metric's own idea of which differences do not matter. */
  normalize?: (text: string) => string;
}

/**
 * 1 if the output is the target. A list of targets accepts any of them. An object, or a text that spells one, is compared
 * as JSON, and promptfoo's plain assertions are honoured.
 */
export function exactMatch(options: TextMetricOptions = {}): Metric {
  checkOptions("exactMatch()", options, ["extract", "normalize"]);
  const { extract, normalize } = options;
  const isSame = normalize ? (answer: string, target: string) => normalize(answer) === normalize(target) : sameText;
  return {
    name: "exact match",
    settings: { extract: codeOf(extract), normalize: codeOf(normalize) },
    score(output, example) {
      const reply = replyOf(output);
      const answer = extract?.(reply) ?? reply;
      const assertions = isFormer() ? undefined : assertionsIn(example.target);
      if (assertions) return asserted(answer, assertions);
      const matches = (target: unknown) =>
        typeof target === "object" ? sameJson(answer, target) : isSame(answer, targetText(target));
      const further = normalize || isFormer() ? [] : readingsOf(example.target);
      if ([...accepted(example), ...further].some(matches)) return { score: 1, feedback: "Right." };
      const buried = accepted(example).some((target) =>
        ` ${squadForm(answer)} `.includes(` ${squadForm(targetText(target))} `)
      );
      return { score: 0, feedback: `${expected(example)}${buried ? " The reply must be that and nothing else." : ""}` };
    },
  };
}

/** Underscores around a target are part of it, as in __init__. */
function sameText(answer: string, target: string): boolean {
  const stay = target.trimStart().startsWith("_") ? "_" : "";
  return tidy(answer, stay) === tidy(target, stay);
}

/** What else a target stands for: a whole list, the JSON in a text, and each member if that is a list of texts. */
function readingsOf(target: unknown): unknown[] {
  const value = Array.isArray(target) ? target : structureIn(target);
  if (!value) return [];
  return [value, ...Array.isArray(value) && value.every((member) => typeof member === "string") ? value : []];
}

function asserted(answer: string, assertions: readonly Assertion[]): Score {
  const unmet = assertions.filter((assertion) => !holds(assertion, answer));
  return { score: Number(unmet.length === 0), feedback: unmet.map(demandOf).join(" ") || "Right." };
}

/** The F1 of the words that the output and the target share. A list of targets gives its best. */
export function tokenF1(options: TextMetricOptions = {}): Metric {
  checkOptions("tokenF1()", options, ["extract", "normalize"]);
  const { extract, normalize } = options;
  const words = (text: string) => (normalize ?? wordForm)(text).split(/\s+/).filter(Boolean);
  return {
    name: "token F1",
    settings: { extract: codeOf(extract), normalize: codeOf(normalize) },
    score(output, example) {
      const reply = replyOf(output);
      const given = words(extract?.(reply) ?? reply);
      const members = normalize || isFormer() ? [] : readingsOf(example.target).slice(1);
      const targets = [...accepted(example), ...members];
      const { score, missing, extra } = targets.map((target) => overlap(given, words(targetText(target))))
        .reduce((a, b) => b.score > a.score ? b : a);
      const list = (title: string, items: string[]) => items.length > 0 ? ` ${title}: ${quoted(items.join(" "))}.` : "";
      const faults = `${expected(example)}${list("Missing words", missing)}${list("Extra words", extra)}`;
      return { score, feedback: score === 1 ? "Right." : faults };
    },
  };
}

/** The F1 of two lists of words, and the words that only one of them has. */
export function overlap(given: string[], wanted: string[]): { score: number; missing: string[]; extra: string[] } {
  const missing = [...wanted];
  const extra: string[] = [];
  for (const word of given) {
    const at = missing.indexOf(word);
    if (at < 0) extra.push(word);
    else missing.splice(at, 1);
  }
  const all = given.length + wanted.length;
  return { score: all === 0 ? 1 : 2 * (given.length - extra.length) / all, missing, extra };
}

function accepted(example: Example): unknown[] {
  const targets = [targetOf(example)].flat();
  return targets.length > 0 ? targets : [""];
}

function expected(example: Example): string {
  const shown = accepted(example).slice(0, 3).map((target) =>
    typeof target === "object" ? targetText(target) : quoted(targetText(target))
  );
  return `The right answer is ${shown.join(" or ")}.`;
}

function sameJson(text: string, value: unknown): boolean {
  try {
    return digest(JSON.parse(text.trim().replace(/^```\w*|```$/g, ""))) === digest(value);
  } catch {
    return false; // A reply that is not JSON is a wrong answer.
  }
}
