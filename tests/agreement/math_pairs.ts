import { type Random, sample, seeded } from "../../lib/statistics/random.ts";

/** A gold answer, and a candidate made from it. */
export interface Pair {
  id: string;
  gold: string;
  candidate: string;
}

type Rewriting = (gold: string, random: Random, others: readonly string[]) => string;

const FRACTION = /\\d?frac\{(\d+)\}\{(\d+)\}/;
const PER_REWRITING = 40;

const isInteger = (text: string) => /^-?\d+$/.test(text);
const isSingle = (text: string) => !/[,=_]|\\(text|mbox|begin|pm|circ|cup|in|geq)|%|\$/.test(text);

/** Ways to write a gold again: the first 15 mostly keep its meaning, and the rest mostly change it. */
const REWRITINGS: Readonly<Record<string, Rewriting>> = {
  "respaced": (gold) => gold.replace(/[-+,=]/g, " $& ").replaceAll("\\frac", "\\dfrac"),
  "sized brackets": (gold) =>
    gold.includes("\\left") ? gold : gold.replace(/[([]/g, "\\left$&").replace(/[)\]]/g, "\\right$&"),
  "unreduced": (gold) => gold.replace(FRACTION, (_, p, q) => `\\frac{${3 * p}}{${3 * q}}`),
  "slash": (gold) => gold.replace(new RegExp(`^(-?)${FRACTION.source}$`), "$1$2/$3"),
  "four decimals": (gold) =>
    gold.replace(new RegExp(`^(-?)${FRACTION.source}$`), (_, s, p, q) => s + (p / q).toFixed(4)),
  "point zero": (gold) => isInteger(gold) ? `${gold}.0` : gold,
  "as a sum": (gold) => isInteger(gold) ? `${BigInt(gold) - 7n}+7` : gold,
  "under the root": (gold) => gold.replace(/(?<![\d^_])(\d+) ?\\sqrt\{(\d+)\}/, (_, a, b) => `\\sqrt{${a * a * b}}`),
  "root as power": (gold) => gold.replace(/\\sqrt\{(\d+)\}/, "($1)^{1/2}"),
  "terms swapped": (gold) => isSingle(gold) ? gold.replace(/^([^-+(){}]+)\+([^(){}]+)$/, "$2+$1") : gold,
  "doubled and halved": (gold) => isSingle(gold) && !isInteger(gold) ? `\\frac{2\\left(${gold}\\right)}{2}` : gold,
  "named": (gold) => isSingle(gold) && !gold.includes("w") ? `w=${gold}` : gold,
  "unnamed": (gold) => gold.replace(/^[a-zA-Z](\([a-z]\))? ?=([^=]+)$/, "$2"),
  "no unit": (gold) => gold.replace(/\^\{?\\circ\}?$|\\\$|\\(text|mbox)\{ [a-z]+\}(\^2)?$/, ""),
  "list reversed": (gold) => /[()[\]=!]|\\\{|,\d{3}\b/.test(gold) ? gold : gold.split(",").reverse().join(", "),
  "tuple reversed": (gold) => gold.replace(/^\(([^()[\]]+)\)$/, (_, all) => `(${all.split(",").reverse().join(",")})`),
  "digit changed": (gold, random) => {
    const at = sample([...gold.matchAll(/\d/g)], 1, random)[0]?.index;
    return at === undefined ? gold : gold.slice(0, at) + (Number(gold[at]) % 9 + 1) + gold.slice(at + 1);
  },
  "negated": (gold) => isSingle(gold) ? `-\\left(${gold}\\right)` : gold,
  "sign flipped": (gold) => gold.replace(/[-+]/, (sign) => sign === "+" ? "-" : "+"),
  "inverted": (gold) => gold.replace(FRACTION, "\\frac{$2}{$1}"),
  "root dropped": (gold) => gold.replace(/\\sqrt\{(\d+)\}/, "\\cdot $1").replace(/(^|[-+{(,] ?)\\cdot /, "$1"),
  "item dropped": (gold) => /[()[\]!]|\\\{/.test(gold) ? gold : gold.replace(/,[^,]*$/, ""),
  "bracket changed": (gold) => gold.includes(",") ? gold.replace(/[)\]]$/, (end) => end === ")" ? "]" : ")") : gold,
  "another answer": (_, random, others) => others[Math.floor(random() * others.length)],
};

/** Up to 40 pairs for each rewriting, drawn by seed from the distinct golds that it changes. */
export function pairsFrom(answers: readonly { id: string; gold: string }[]): Pair[] {
  const plain = answers.map(({ id, gold }) => ({ id, gold: gold.replace(/(?<!\\)\$/g, "").trim() }));
  const distinct = [...Map.groupBy(plain, ({ gold }) => gold).values()].map(([first]) => first);
  const golds = distinct.map(({ gold }) => gold);
  return Object.entries(REWRITINGS).flatMap(([name, rewrite]) => {
    const pairs = distinct.map(({ id, gold }) => {
      return { id: `${id}, ${name}`, gold, candidate: rewrite(gold, seeded("candidate", name, id), golds) };
    });
    return sample(pairs.filter(({ gold, candidate }) => gold !== candidate), PER_REWRITING, seeded("pairs", name));
  });
}
