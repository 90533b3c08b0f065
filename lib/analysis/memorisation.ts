import { type ColumnTable, from } from "arquero";
import { type Example, type SplitName, SPLITS, type Splits } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { seedOf } from "../program/nodes.ts";
import { copyFinder, inputTexts, textsIn } from "../reflection/copies.ts";
import { fetchedBy, marksOf } from "../run/mask.ts";
import { candidateOf, type PromptChoice, RunRecord, tunedNodes } from "../run/record.ts";
import { sentencesOf } from "../text/sentences.ts";
import { phraseFinder, wordsOf } from "../text/words.ts";
import { checkLikeness, closest, likeness } from "./likeness.ts";

/** A text that a prompt may have copied. */
interface Source {
  example: string;
  split: SplitName | null;
  part: "input" | "target" | "fetched";
  text: string;
}

const COPY_COLUMNS = [
  "node",
  "sentence",
  "text",
  "words",
  "whole",
  "inSeed",
  "example",
  "split",
  "part",
  "source",
  "sources",
];

/**
 * A row for each span that a prompt shares with an example: six words in a row, or all of a text of three or more.
 * Give a run, or any prompt's text with some examples.
 *
 * ```ts
 * import { copyTable } from "reflectory";
 *
 * const examples = [{ id: "7", input: "Where is my parcel?" }];
 * const copies = copyTable('If asked "where is my parcel", say Shipping.', { examples });
 * ```
 */
export function copyTable(
  subject: RunRecord | string,
  options: PromptChoice & { examples?: readonly Example[] | Splits } = {},
): ColumnTable {
  const prompts = promptsOf(subject, options), run = typeof subject === "string" ? undefined : subject;
  const { examples = run?.data } = options;
  if (!examples) throw new TypeError("A prompt's text needs examples to compare with: copyTable(prompt, { examples })");
  const find = run?.settings.redacted && !options.examples ? (prompt: string) => masked(prompt, run.data) : finder([
    ...sourcesIn(examples),
    ...(run ? fetchedBy(run) : []).flatMap((one) => sourcesOf(one, null, "fetched")),
  ]);
  const rows = prompts.flatMap(([node, prompt]) => {
    const sentences = sentencesOf(prompt), inSeed = run && phraseFinder(run.candidates[0].prompts[node]);
    return find(prompt).map(({ start, end, ...rest }) => {
      const text = prompt.slice(start, end), sentence = 1 + sentences.findIndex(({ end }) => start < end);
      return { node, sentence, text, inSeed: inSeed?.(text) ?? null, ...rest };
    });
  });
  return from(rows, COPY_COLUMNS);
}

function sourcesIn(examples: readonly Example[] | Splits): Source[] {
  const parts: [SplitName | undefined, readonly Example[]][] = "train" in examples
    ? SPLITS.map((name) => [name, examples[name]])
    : [[undefined, checkExamples(examples, "examples")]];
  return parts.flatMap(([name, members]) =>
    members.flatMap((one) => sourcesOf(one, name ?? one.split ?? null, "input"))
  );
}

function sourcesOf({ id: example, input, target }: Example, split: Source["split"], part: Source["part"]): Source[] {
  return [
    ...inputTexts(input).map((text) => ({ example, split, part, text })),
    ...textsIn(target).map((text) => ({ example, split, part: "target" as const, text })),
  ];
}

/** Finds the spans that lie within no longer one. Of several sources of one span, the first is named. */
function finder(sources: readonly Source[]) {
  const find = copyFinder(sources, ({ text }) => [text]);
  return (prompt: string) => {
    const extents = [...Map.groupBy(find(prompt), ({ from, to }) => `${from} ${to}`).values()];
    let reach = 0;
    return extents.sort(([a], [b]) => a.from - b.from || b.to - a.to).flatMap((same) => {
      const [{ source: { text: source, ...where }, from, to, start, end }] = same;
      if (to <= reach) return [];
      reach = to;
      const sources = new Set(same.map(({ source }) => `${source.split} ${source.example}`)).size;
      return [{ start, end, words: to - from, whole: to - from >= wordsOf(source).length, ...where, source, sources }];
    });
  };
}

/** A recording has a mark in the place of each span, with its length and its example's id. */
function masked(prompt: string, data: Splits) {
  return marksOf(prompt).map((mark) => {
    const splits = SPLITS.filter((name) => data[name].some(({ id }) => id === mark.example));
    return {
      ...mark,
      split: splits.length === 1 ? splits[0] : null,
      whole: null,
      part: null,
      source: null,
      sources: null,
    };
  });
}

/** A row for each sentence that nearly repeats an earlier one of the same prompt, in a run or in any prompt's text. */
export function repeatTable(
  subject: RunRecord | string,
  options: PromptChoice & { similarity?: number } = {},
): ColumnTable {
  const least = checkLikeness(options.similarity);
  const rows = promptsOf(subject, options).flatMap(([node, prompt]) => {
    const texts = sentencesOf(prompt).map(({ text }) => text), alike = likeness(texts);
    return texts.flatMap((text, i) => {
      if (wordsOf(text).length < 3) return []; // A rule of dashes, or a label such as "Output:", says nothing twice.
      const j = closest(texts.keys().take(i), (j) => alike(text, texts[j]), least);
      if (j === undefined) return [];
      return [{ node, sentence: i + 1, text, repeats: j + 1, earlier: texts[j], similarity: alike(text, texts[j]) }];
    });
  });
  return from(rows, ["node", "sentence", "text", "repeats", "earlier", "similarity"]);
}

function promptsOf(subject: RunRecord | string, { candidate, node }: PromptChoice): [string, string][] {
  if (typeof subject === "string") return Object.entries(seedOf({ prompt: subject }));
  if (!(subject instanceof RunRecord)) throw new TypeError("Expected a run, or the text of a prompt");
  const chosen = candidateOf(subject, candidate);
  return tunedNodes(chosen, node).map((node) => [node, chosen.prompts[node]]);
}
