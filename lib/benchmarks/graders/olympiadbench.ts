import { z } from "zod";
import type { Algebra } from "../../metrics/math/algebra.ts";
import { verdict } from "../../metrics/math/feedback.ts";
import {
  asSymPy,
  bothSigns,
  braced,
  LONGEST_ANSWER,
  pairOff,
  splitOutside,
  unwrapped,
} from "../../metrics/math/latex.ts";
import type { Metric } from "../../metrics/metric.ts";
import { shapedTarget } from "../../metrics/target.ts";

const DEFAULT_TOLERANCE = 1e-8;

const targetSchema = z.object({
  answer: z.string().min(1),
  tolerance: z.string().refine((text) => text.split(",").every((part) => +part >= 0 && +part < Infinity)).nullish(),
  type: z.string().nullish(),
});

/**
 * OlympiadBench's judge. The target is `{ answer, tolerance?, type? }`: a row's `final_answer[0]`, `error` and
 * `answer_type`. Its oddities are kept: every box counts, 1,000 is two answers, a number may be out by a factor of
 * 100, and the tolerance is absolute. For other data, use `mathEquivalence`.
 */
export function olympiadBench(): Metric {
  return {
    name: "OlympiadBench",
    settings: {},
    async score(output, example) {
      const target = shapedTarget(example, targetSchema, "{ answer, tolerance?, type? }");
      const stated = output.split("So the final answer is ");
      const answer = cleaned(marked(stated.length > 1 ? stated.at(-1)!.split("\n")[0] : output));
      const tolerances = (target.type === "Tuple" ? "" : target.tolerance ?? "").split(",")
        .map((part) => part.trim() ? Number(part) : DEFAULT_TOLERANCE);
      // The official judge reads only the gold's $…$ spans, so a gold with words or a stray $ fails against itself.
      const golds = [...new Set([marked(target.answer), target.answer].map(cleaned))];
      const { decide } = await import("../../metrics/math/algebra.ts");
      const right = decide("principal", (algebra) => golds.some((gold) => matches(answer, gold, tolerances, algebra)));
      return verdict(right, answer, target.answer);
    },
  };
}

/** Every box, else the formulas of the last line, else all. An unclosed box leaves nothing. */
function marked(text: string): string {
  const boxes: string[] = [];
  for (let at = text.indexOf("\\boxed{"); at >= 0; at = text.indexOf("\\boxed{", at + boxes.at(-1)!.length + 1)) {
    const box = braced(text, at);
    if (box === undefined) return "";
    boxes.push(box);
  }
  const spans = [...text.trim().split("\n").at(-1)!.matchAll(/\$([^$]*)\$/g)].map(([, span]) => span);
  return boxes.length > 0 ? boxes.join(",") : spans.length > 0 ? spans.join(",") : text;
}

function cleaned(text: string): string {
  const plain = (text.split("\\in ")[1] ?? text).replace(/\\left|\\right|\\q?quad|\\?[$%]|\^\\circ|\^\{\\circ\}/g, "")
    .replace(/\\approx|\\simeq|\\sim/g, "=").replace(/\^\\prime|\^\{\\prime\}/g, "'")
    .replaceAll("，", ",").replaceAll("∶", ":");
  // A full stop in front of a digit is a decimal point.
  return unwrapped(plain, "mathrm|mathbf").replace(
    /^(?:[\s,:;^_=+]|\.(?!\d))+|(?<![\s,.:;^_=+。])[\s,.:;^_=+。]+$/g,
    "",
  );
}

function matches(answer: string, gold: string, tolerances: number[], algebra: Algebra): boolean {
  if (answer === gold) return answer !== "";
  if (answer.length > LONGEST_ANSWER) return false;
  const [given, wanted] = [answer, gold].map((text) =>
    splitOutside(asSymPy(text).replace(/[\u4e00-\u9fff]/g, ""), /,/, "([", ")]").flatMap(bothSigns)
  );
  return pairOff(given, wanted, (a, b, i) => {
    const tolerance = tolerances.length === 1 ? tolerances[0] : tolerances[i] ?? DEFAULT_TOLERANCE;
    return sameItem(a, b, 1.01 * tolerance, algebra);
  });
}

function sameItem(a: string, b: string, tolerance: number, algebra: Algebra): boolean {
  algebra.read(a, b);
  if (a === "" || b === "") return false;
  if (a === b) return true;
  if ([a, b].every((item) => /^[([].*[)\]]$/s.test(item)) && sameBrackets(a, b, tolerance, algebra)) return true;
  const areNumbers = [a, b].every((item) => /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(item));
  if (areNumbers && [+a, +a * 100, +a / 100].some((value) => Math.abs(value - +b) <= tolerance)) return true;
  if (!a.includes("=") || !b.includes("=")) return sameExpression(a, b, tolerance, algebra);
  const sides = [a, b].map((item) => item.split("="));
  const [x, y] = sides.map(([left, right]) => `(${left})-(${right})`);
  return sides.every(({ length }) => length === 2) && algebra.ratio(x, y)?.whole === true;
}

/** Intervals, their unions and tuples. Only as many components as both have are compared. */
function sameBrackets(a: string, b: string, tolerance: number, algebra: Algebra): boolean {
  const [given, wanted] = [a, b].map((item) => item.split("\\cup").map((part) => part.trim()));
  return given.length === wanted.length && given.every((part, i) => {
    const other = wanted[i];
    const [xs, ys] = [part, other].map((text) => text.slice(1, -1).split(","));
    return part === other || part[0] === other[0] && part.at(-1) === other.at(-1) &&
        xs.slice(0, ys.length).every((x, j) => sameExpression(x, ys[j], tolerance, algebra));
  });
}

function sameExpression(a: string, b: string, tolerance: number, algebra: Algebra): boolean {
  const [x, y] = [a, b].map((item) => item.slice(item.indexOf("=") + 1).trim());
  const trees = [x, y].map(algebra.tree);
  const hugePower = trees.some((tree) =>
    Array.isArray(tree) && tree[0] === "Power" && Number((tree[2] as { num?: string }).num) > 1000
  );
  if (hugePower) return JSON.stringify(trees[0]) === JSON.stringify(trees[1]);
  return algebra.equal(x, y, { absolute: tolerance, offset: 0.001 });
}
