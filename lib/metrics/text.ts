import { type Example, targetText } from "../examples/example.ts";
import { codeOf } from "../text/code.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import { type Metric, quoted, targetOf } from "./metric.ts";

/** Settings of the metrics that compare text. */
export interface TextMetricOptions {
  /** Takes the answer out of a longer reply. */
  extract?: (output: string) => string;
  /** Replaces the metric's own idea of which differences do not matter. */
  normalize?: (text: string) => string;
}

/** Ignores case, spacing, a closing full stop, and quotes or emphasis around the whole. Signs and symbols count. */
export function tidy(text: string): string {
  const plain = text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
  return plain.replace(/^["'“‘`* ]+|(?<!["'”’`*. ])["'”’`*. ]+$/g, "") || plain;
}

/** The normal form of SQuAD and HotpotQA: lower case, with no ASCII punctuation and no articles. */
export function squadForm(text: string): string {
  return text.toLowerCase().replace(/[!-/:-@[-`{-~]/g, "")
    .replace(/(?<![\p{L}\p{N}])(a|an|the)(?![\p{L}\p{N}])/gu, " ").replace(/\s+/g, " ").trim();
}

/** 1 if the output is the target. A list of targets accepts any of them, and an object is compared as JSON. */
export function exactMatch(options: TextMetricOptions = {}): Metric {
  checkOptions("exactMatch()", options, ["extract", "normalize"]);
  const { extract, normalize } = options;
  const form = normalize ?? tidy;
  return {
    name: "exact match",
    settings: { extract: codeOf(extract), normalize: codeOf(normalize) },
    score(output, example) {
      const answer = extract?.(output) ?? output;
      const matches = (target: unknown) =>
        typeof target === "object" ? sameJson(answer, target) : form(answer) === form(targetText(target));
      if (accepted(example).some(matches)) return { score: 1, feedback: "Right." };
      const buried = accepted(example).some((target) =>
        ` ${squadForm(answer)} `.includes(` ${squadForm(targetText(target))} `)
      );
      return { score: 0, feedback: `${expected(example)}${buried ? " The reply must be that and nothing else." : ""}` };
    },
  };
}

/** The F1 of the words that the output and the target share, as in SQuAD. A list of targets gives its best. */
export function tokenF1(options: TextMetricOptions = {}): Metric {
  checkOptions("tokenF1()", options, ["extract", "normalize"]);
  const { extract, normalize } = options;
  const words = (text: string) => (normalize ?? squadForm)(text).split(/\s+/).filter(Boolean);
  return {
    name: "token F1",
    settings: { extract: codeOf(extract), normalize: codeOf(normalize) },
    score(output, example) {
      const given = words(extract?.(output) ?? output);
      const { score, missing, extra } = accepted(example).map((target) => overlap(given, words(targetText(target))))
        .reduce((a, b) => b.score > a.score ? b : a);
      const list = (title: string, items: string[]) => items.length > 0 ? ` ${title}: ${quoted(items.join(" "))}.` : "";
      const faults = `${expected(example)}${list("Missing words", missing)}${list("Extra words", extra)}`;
      return { score, feedback: score === 1 ? "Right." : faults };
    },
  };
}

function overlap(given: string[], wanted: string[]): { score: number; missing: string[]; extra: string[] } {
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
