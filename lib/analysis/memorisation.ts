import { type ColumnTable, from } from "arquero";
import { type Example, SPLITS, type Splits } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { seedOf } from "../program/blueprint.ts";
import { copyFinder } from "../reflection/copies.ts";
import { demonstrationsOf } from "../run/candidates.ts";
import { fetchedBy, marksOf } from "../run/mask.ts";
import { candidateOf, type PromptChoice, RunRecord, tunedNodes } from "../run/record.ts";
import { checkOptions } from "../text/options.ts";
import { sentencesOf } from "../text/sentences.ts";
import { phraseFinder, wordsOf } from "../text/words.ts";
import { checkLikeness, closest, likeness } from "./likeness.ts";

const COPY_COLUMNS = [
  "node",
  "sentence",
  "text",
  "words",
  "whole",
  "inSeed",
  "demonstration",
  "example",
  "split",
  "part",
  "source",
  "sources",
];

/**
 * A row for each span that a prompt shares with an example: six words in a row, or all of a text of three or more.
 * Those of an example that the search chose to show are marked as a `demonstration`. Give a run, or any prompt's text with some examples.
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
  checkOptions("copyTable()", options, ["candidate", "node", "examples"]);
  const prompts = promptsOf(subject, options);
  const run = typeof subject === "string" ? undefined : subject;
  const { examples = run?.data } = options;
  if (!examples) throw new TypeError("A prompt's text needs examples to compare with: copyTable(prompt, { examples })");
  const shown = run && demonstrationsOf(run.candidates, candidateOf(run, options.candidate).id);
  const isShown = ({ id, split }: Pick<Example, "id" | "split">) =>
    (split ?? "train") === "train" && Boolean(shown?.has(id));
  // Of several sources of one span the first is named, so the demonstrations come first.
  const find = run?.settings.redacted && !options.examples
    ? (prompt: string) => masked(prompt, run.data)
    : finder(withSplits(examples).toSorted((a, b) => +isShown(b) - +isShown(a)), run ? fetchedBy(run) : []);
  const rows = prompts.flatMap(([node, prompt]) => {
    const sentences = sentencesOf(prompt);
    const inSeed = run && phraseFinder(run.candidates[0].prompts[node]);
    return find(prompt).map(({ start, end, ...rest }) => {
      const text = prompt.slice(start, end);
      const sentence = 1 + sentences.findIndex(({ end }) => start < end);
      const demonstration = shown ? isShown({ id: rest.example, split: rest.split ?? undefined }) : null;
      return { node, sentence, text, inSeed: inSeed?.(text) ?? null, demonstration, ...rest };
    });
  });
  return from(rows, COPY_COLUMNS);
}

function withSplits(examples: readonly Example[] | Splits): readonly Example[] {
  if (!("train" in examples)) return checkExamples(examples, "examples");
  return SPLITS.flatMap((split) => examples[split].map((example) => ({ ...example, split })));
}

/** Finds the spans that lie within no longer one. Of several sources of one span, the first is named. */
function finder(examples: readonly Example[], fetched: readonly Example[]) {
  const find = copyFinder([...examples, ...fetched]);
  return (prompt: string) => {
    const extents = [...Map.groupBy(find(prompt), ({ from, to }) => `${from} ${to}`).values()];
    let reach = 0;
    return extents.sort(([a], [b]) => a.from - b.from || b.to - a.to).flatMap((same) => {
      const [{ source: { example, part, text }, from, to, start, end }] = same;
      if (to <= reach) return [];
      reach = to;
      return [{
        start,
        end,
        words: to - from,
        whole: to - from >= wordsOf(text).length,
        example: example.id,
        split: example.split ?? null,
        part: fetched.includes(example) ? "fetched" : part,
        source: text,
        sources: new Set(same.map(({ source: { example } }) => `${example.split} ${example.id}`)).size,
      }];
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
  checkOptions("repeatTable()", options, ["candidate", "node", "similarity"]);
  const least = checkLikeness(options.similarity);
  const rows = promptsOf(subject, options).flatMap(([node, prompt]) => {
    const texts = sentencesOf(prompt).map(({ text }) => text);
    const alike = likeness(texts);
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
