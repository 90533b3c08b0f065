// Near-duplicates: rows such as a ticket and its resent copy, which are not independent of each other.
import { wordsOf } from "../text/words.ts";
import { clusters, type Example, inputText, type Link, type Splits, targetText } from "./example.ts";

/** Wording that is in more rows than a tenth of all, or than these bounds, is a template. */
const TEMPLATE = { least: 4, most: 12 };

/** For each word or pair of words in which two rows differ, how many they must share that are no template's. */
const SHARED = 0.75;

/** Of a long text, this many characters are read from each end. */
const ENDS = 1200;

/**
 * The pairs of examples that nearly repeat each other. All that differs between two rows counts against it, and what
 * they share counts for it only if few other rows have it too. So filling in one template makes no two rows alike.
 */
export function nearDuplicates(examples: readonly Example[]): Link[] {
  const rows = examples.map(({ input, target }) => {
    const text = inputText(input).normalize("NFKC");
    const ends = text.length > 2 * ENDS ? `${text.slice(0, ENDS)} ${text.slice(-ENDS)}` : text;
    const words = wordsOf(ends).map(({ word }) => word);
    const pairs = words.slice(1).map((word, i) => `${words[i]} ${word}`);
    return {
      terms: new Set([...words, ...pairs]),
      whole: ends === text && words.join(" "),
      target: targetText(target),
    };
  });
  const holders = new Map<string, number[]>();
  rows.forEach(({ terms }, i) => {
    for (const term of terms) holders.get(term)?.push(i) ?? holders.set(term, [i]);
  });
  const most = Math.min(TEMPLATE.most, Math.max(TEMPLATE.least, rows.length / 10));

  const alike = rows.flatMap(({ terms, target }, i) => {
    const shared = new Map<number, number>();
    for (const term of terms) {
      const all = holders.get(term)!;
      if (all.length > most) continue;
      for (const other of all) if (other < i) shared.set(other, (shared.get(other) ?? 0) + 1);
    }
    return [...shared].filter(([other, count]) => {
      const { terms: theirs, target: their } = rows[other];
      const allowed = count / SHARED - (target === their ? 0 : 2);
      return Math.abs(terms.size - theirs.size) <= allowed && terms.symmetricDifference(theirs).size <= allowed;
    }).map(([other]): Link => [other, i]);
  });
  // Rows that differ only in punctuation are alike however many there are.
  const worded = [...rows.keys()].filter((i) => rows[i].whole);
  const twins = [...Map.groupBy(worded, (i) => `${rows[i].whole}\n${rows[i].target}`).values()];
  return [...alike, ...twins.flatMap(([first, ...rest]) => rest.map((i): Link => [first, i]))];
}

/** What near-duplicates mean for a test set. */
export interface Overlap {
  /** The test examples, with those that are not independent of each other in one `group`. */
  test: Example[];
  /** The ids of those that nearly repeat a training or calibration example. */
  leaked: Set<string>;
  /** How many examples, of all three parts, have a near-duplicate. */
  alike: number;
}

const overlaps = new WeakMap<Splits, Overlap>();

/** The near-duplicates of some splits. */
export function overlapOf(data: Splits): Overlap {
  if (!overlaps.has(data)) {
    const examples = [...data.test, ...data.train, ...data.calibration];
    const links = nearDuplicates(examples);
    const places = examples.map((_, i): Example => ({ id: `${i}`, input: `${i}` }));
    const size = data.test.length;
    const families = clusters(places, links).map((family) => family.map(({ id }) => Number(id)));
    const leaked = families.filter((family) => family.at(-1)! >= size).flat().filter((i) => i < size);
    const test = grouped(data.test, links.filter(([, later]) => later < size));
    overlaps.set(data, { test, leaked: new Set(leaked.map((i) => examples[i].id)), alike: new Set(links.flat()).size });
  }
  return overlaps.get(data)!;
}

/** The same examples, with each set of near-duplicates as one `group`. */
export function grouped(examples: readonly Example[], links: readonly Link[] = nearDuplicates(examples)): Example[] {
  const groups = new Map(clusters(examples, links).flatMap((unit, i) => unit.map((example) => [example, `${i}`])));
  return examples.map((example) => ({ ...example, group: groups.get(example) }));
}
