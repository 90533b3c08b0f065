import type { Example, Task } from "reflectory";
import { inputTexts } from "../../lib/reflection/copies.ts";
import { marksOf, masking } from "../../lib/run/mask.ts";
import { wordsOf } from "../../lib/text/words.ts";
import type { Entry } from "./entrant.ts";
import { textsIn } from "../../lib/text/json.ts";

const TEMPLATE = "peer-template";

/** An instruction with a mark in the place of all that it takes from the rows, or from a peer's templates. */
export function publishable(
  entry: Pick<Entry, "instruction" | "templates">,
  { prompt: seed, labels = [] }: Pick<Task, "prompt" | "labels">,
  rows: Example[],
): string {
  const templates = (entry.templates ?? []).map((input) => ({ id: TEMPLATE, input }));
  const mask = masking([...rows, ...templates]);
  const owners = shortTexts(rows, [seed, ...labels]);
  // The seed is our own, though it lists labels that the rows have too.
  return entry.instruction.split(seed)
    .map((part) => maskShort(mask(part), owners))
    .join(seed)
    .replaceAll(`example ${TEMPLATE}]`, "the peer's template]");
}

/**
 * The inputs and targets of one or two words, which `masking()` passes over, each with its row's id. Numbers and the
 * task's own words are no row's text.
 */
function shortTexts(rows: Example[], taskTexts: string[]): Map<string, string> {
  const words = (text: string) => wordsOf(text).map(({ word }) => word);
  const own = new Set(taskTexts.flatMap(words));
  const owners = new Map<string, string>();
  for (const { id, input, target } of rows) {
    for (const text of [...inputTexts(input), ...textsIn(target)].map(words)) {
      const isCommon = text.every((word) => own.has(word) || /^\d+$/.test(word));
      if (text.length <= 2 && !isCommon) owners.set(text.join(" "), id);
    }
  }
  return owners;
}

/** Masks those texts, outside the marks that are already there. */
function maskShort(text: string, owners: Map<string, string>): string {
  const words = wordsOf(text);
  const marks = marksOf(text);
  let masked = "";
  let done = 0;
  for (const [i, { start }] of words.entries()) {
    if (start < done || marks.some((mark) => mark.start <= start && start < mark.end)) continue;
    for (const span of [words.slice(i, i + 2), words.slice(i, i + 1)]) {
      const id = owners.get(span.map(({ word }) => word).join(" "));
      if (!id) continue;
      masked += `${text.slice(done, start)}[${span.length} words of example ${id}]`;
      done = span.at(-1)!.end;
      break;
    }
  }
  return masked + text.slice(done);
}
