import { targetText } from "../examples/example.ts";
import { type Metric, quoted, type Score, targetOf } from "./metric.ts";
import { structureIn } from "../text/json.ts";
import { plainMarks, tidy, unfenced } from "./forms.ts";
import { isFormer, replyOf } from "./rules.ts";

/**
 * Compares sets of labels. An example scores its own F1, and a set of examples the micro-F1 of their pooled counts.
 * Labels come as a list, or as text with commas, semicolons, bars or line breaks between them.
 */
export function labelSet(): Metric {
  return {
    name: "micro-F1",
    settings: {},
    objective: "Raise micro-F1: a missed label and a needless label cost the same.",
    score(output, example) {
      const given = readLabels(replyOf(output));
      const wanted = readLabels(targetOf(example));
      const missed = wanted.difference(given);
      const wrong = given.difference(wanted);
      const counts = { hits: wanted.size - missed.size, wrong: wrong.size, missed: missed.size };
      const list = (title: string, labels: Set<string>) =>
        labels.size > 0 ? ` ${title}: ${quoted([...labels].join(", "))}.` : "";
      const faults = `The right labels are ${quoted([...wanted].join(", "))}.` +
        list("Missed", missed) + list("Should not be there", wrong);
      return { score: f1([{ counts }]), feedback: missed.size + wrong.size === 0 ? "Right." : faults, counts };
    },
    aggregate: f1,
  };
}

/** The labels in a list or a text. */
export function readLabels(value: unknown): Set<string> {
  const list = typeof value === "string" && !isFormer() ? structureIn(unfenced(value)) : value;
  const items = Array.isArray(list) ? list.map(targetText) : plainMarks(targetText(value)).trim()
    .replace(/^```\w*|```$/g, "").trim().replace(/^\[|\]$/g, "").split(/[,;|\n]/).map(withoutLoneMarks);
  return new Set(items.map((item) => tidy(item.replace(/^\s*[-•] /, ""))).filter(Boolean));
}

/** Quotes or emphasis around a whole list leave half of their pair on its first label, and half on its last. */
function withoutLoneMarks(item: string, place: number, items: readonly string[]): string {
  const [mark] = items[0].match(/^["'`*]+/) ?? [];
  if (!mark || items[0].trim().endsWith(mark) || isFormer()) return item;
  return place === 0 ? item.slice(mark.length) : place === items.length - 1 ? item.replace(mark, "") : item;
}

function f1(scores: readonly Pick<Score, "counts">[]): number {
  let hits = 0;
  let errors = 0;
  for (const { counts } of scores) {
    hits += counts!.hits;
    errors += counts!.wrong + counts!.missed;
  }
  return errors === 0 ? 1 : 2 * hits / (2 * hits + errors);
}
