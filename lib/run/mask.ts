import { type Example, SPLITS } from "../examples/example.ts";
import { nodesOf } from "../program/blueprint.ts";
import { kindOf } from "../program/nodes.ts";
import { isScored } from "../program/outcome.ts";
import { type CopiedSpan, copyFinder } from "../reflection/copies.ts";
import type { RunRecord } from "./record.ts";
import { gatheredIn } from "../program/app/usage.ts";

const MARK = /\[(\d+) words of example ([^\]]*)\]/g;

/** What a run's functions fetched for its examples, such as a retriever's passages, each under its example's id. */
export function fetchedBy({ settings, steps }: RunRecord): Example[] {
  const functions = Object.entries(nodesOf(settings.task)).filter(([, node]) => kindOf(node) === "function");
  const outcomes = steps.flatMap((step) => step.evaluations).flatMap(({ outcomes }) => outcomes).filter(isScored);
  const fetched = new Map(
    outcomes.flatMap(({ example, trace }) => {
      const texts = settings.task.app ? gatheredIn(trace) : functions.map(([name]) => trace[name]?.text ?? "");
      return texts.map((text) => [text, example]);
    }),
  );
  return [...fetched].map(([input, id]) => ({ id, input }));
}

/** The masking of a run's examples, and of what was fetched for them. */
export function maskingOf(run: RunRecord): (text: string) => string {
  return masking([...SPLITS.flatMap((name) => run.data[name]), ...fetchedBy(run)]);
}

/** A function that puts a mark, such as "[12 words of example 7]", in the place of all that a text takes from these. */
export function masking(examples: readonly Example[]): (text: string) => string {
  const find = copyFinder(examples);
  return (text) => {
    const joined: CopiedSpan[] = [];
    for (const span of find(text)) {
      const last = joined.at(-1);
      const { to, end } = span;
      if (!last || span.from >= last.to) joined.push(span);
      else if (to > last.to) Object.assign(last, { to, end });
    }
    return joined.reduceRight(
      (rest, { source, from, to, start, end }) =>
        `${rest.slice(0, start)}[${to - from} words of example ${source.example.id}]${rest.slice(end)}`,
      text,
    );
  };
}

/** The masked spans of a text. */
export function marksOf(text: string): { example: string; words: number; start: number; end: number }[] {
  return [...text.matchAll(MARK)]
    .map(({ 0: mark, 1: words, 2: example, index: start }) => ({
      example,
      words: +words,
      start,
      end: start + mark.length,
    }));
}
