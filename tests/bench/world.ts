// Three simulated tasks whose true scores are known. They were fixed before the default optimizer was tuned.
//
// A prompt is the seed and a list of edits. An example is answered rightly if its latent value is above zero: a
// standard normal of its own, plus for each edit the edit's effect, a shake that differs by example (so that every edit
// fixes some answers and breaks others), and a lift if the reflector was shown that example when it wrote the edit.
// All follows from the text, so any client can be served, whatever its messages look like.
import { crc32 } from "node:zlib";
import { normalTails } from "../../lib/statistics/distributions.ts";

const SHAKE = 0.25, LIFT = 0.8;

export const SEED_PROMPT = "Say whether the item is fine.";

/** Numbers in (0, 1) from a few integers, by MurmurHash3's finalizer. */
function uniform(...keys: number[]) {
  let h = 0x9e3779b9;
  for (const key of keys) {
    h = Math.imul(h ^ key ^ (h ^ key) >>> 16, 0x85ebca6b);
    h = Math.imul(h ^ h >>> 13, 0xc2b2ae35);
    h ^= h >>> 16;
  }
  return ((h >>> 0) + 0.5) / 2 ** 32;
}

const normal = (a: number, b: number) =>
  Math.sqrt(-2 * Math.log(uniform(a, b, 1))) * Math.cos(2 * Math.PI * uniform(a, b, 2));

/** An edit's effect, from a uniform and a normal draw and the effects before it. 0.1 is about four points. */
const effects = {
  /** One edit in twenty is worth fifteen points, and the others do a little harm. */
  rare: (u: number, z: number) => u < 0.05 ? 0.4 : -0.05 + 0.05 * z,
  /** Half the edits help, each by about as much as calibration can tell from noise. */
  small: (_: number, z: number) => 0.08 * z,
  /** A first edit is a shortcut that nothing improves on, or a small loss after which five more edits pay well. */
  trap(u: number, z: number, before: number[]) {
    if (before.length === 0) return u < 0.5 ? 0.25 : -0.05;
    return before[0] < 0 && before.length <= 5 ? 0.12 + 0.08 * z : -0.05 + 0.03 * z;
  },
};

export type Kind = keyof typeof effects;
export const KINDS = Object.keys(effects) as Kind[];

/** A task of one kind. Each seed has its own examples, and its own best kind of evidence. */
export function world(kind: Kind, seed: number, sizes = { train: 100, calibration: 150, test: 150 }) {
  const key = crc32(`${kind} ${seed}`), taste = uniform(key);
  // After its first, an edit from this kind of evidence has the better of two draws.
  const favourite = taste < 0.5 ? "f" : taste < 0.75 ? "m" : "n";
  const read = new Map<string, { id: number; effect: number; shown: number[] }[]>();

  function editsOf(text: string) {
    const lines = [...new Set(text.match(/edit_[fmn]_\d+(?:_\d+)*/g))], joined = lines.join();
    if (read.has(joined)) return read.get(joined)!;
    const before: number[] = [];
    const edits = lines.map((line) => {
      const [, evidence, number, ...shown] = line.split("_"), id = key ^ Number(number);
      const draws = evidence === favourite && before.length > 0 ? [-1, -2] : [-1];
      const effect = Math.max(...draws.map((draw) => effects[kind](uniform(id, draw), normal(id, draw), before)));
      before.push(effect);
      return { id, effect, shown: shown.map(Number) };
    });
    read.set(joined, edits);
    return edits;
  }

  const isRight = (edits: ReturnType<typeof editsOf>, item: number) =>
    edits.reduce(
      (sum, { id, effect, shown }) => sum + effect + SHAKE * normal(id, item) + (shown.includes(item) ? LIFT : 0),
      normal(key, item),
    ) > 0;
  const itemsIn = (text: string) => [...new Set([...text.matchAll(/item #(\d+)/g)].map(([, item]) => Number(item)))];
  let made = 0;
  const examples = (length: number) =>
    Array.from({ length }, () => ({ id: `${made}`, input: `item #${made++}`, target: "yes" }));

  return {
    data: { train: examples(sizes.train), calibration: examples(sizes.calibration), test: examples(sizes.test) },

    /** The reply to a text that holds a prompt and one item. The target is always "yes". */
    answer: (text: string) => isRight(editsOf(text), itemsIn(text).at(-1)!) ? "yes" : "no",

    /** The prompt in a reflector's message, with one more edit. `draw` tells apart the draws of one message. */
    rewrite(whole: string, draw: string) {
      const message = whole.replace(/^- Mind .*/gm, ""); // A list of edits that failed is no part of the prompt.
      const edits = editsOf(message), shown = itemsIn(message), wrong = shown.filter((item) => !isRight(edits, item));
      const evidence = shown.length === 0 ? "n" : wrong.length === shown.length ? "f" : "m";
      const earlier = [...new Set(message.match(/edit_[fmn]_\d+(?:_\d+)*/g))];
      const edit = ["edit", evidence, crc32([key, ...earlier, ...shown, draw].join()), ...wrong].join("_");
      return [SEED_PROMPT, ...[...earlier, edit].map((line) => `Mind ${line}.`)].join("\n");
    },

    /** The share of all possible new items that a prompt gets right. */
    truth(prompt: string) {
      const edits = editsOf(prompt);
      const z = edits.reduce((sum, { effect }) => sum + effect, 0) / Math.sqrt(1 + edits.length * SHAKE ** 2);
      return z > 0 ? 1 - normalTails(z) / 2 : normalTails(z) / 2;
    },
  };
}

export type World = ReturnType<typeof world>;
