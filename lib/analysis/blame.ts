import { type ColumnTable, from } from "arquero";
import { type Example, inputText } from "../examples/example.ts";
import type { Candidate, Step } from "../optimizers/step.ts";
import { copiedSpans } from "../reflection/copies.ts";
import { marksOf } from "../run/mask.ts";
import { candidateOf, type PromptChoice, type RunRecord, tunedNodes } from "../run/record.ts";
import { checkOptions } from "../text/options.ts";
import { sentencesOf } from "../text/sentences.ts";
import { STOP_WORDS } from "../text/stop-words.ts";
import { wordsOf } from "../text/words.ts";
import { closest, likeness } from "./likeness.ts";

/** A new sentence is a rewording of one that went at the same time, if the two are at least this alike. */
const REWORDED = 0.5;

/** How some words came into a candidate, and what they were before. */
interface SentenceOrigin {
  candidate: number;
  text: string;
  change: "seed" | "added" | "reworded" | "restored";
  earlier?: SentenceOrigin;
}

/**
 * A row for each sentence of a run's best prompt: the step that put those words there, and the examples that the
 * reflector was shown then. For a sentence that was reworded or brought back, the `first…` columns tell where it began.
 */
export function blameTable(run: RunRecord, options: PromptChoice = {}): ColumnTable {
  checkOptions("blameTable()", options, ["candidate", "node"]);
  const { candidate, node } = options;
  const chosen = candidateOf(run, candidate);
  const { candidates, steps } = run;
  const stepOf = new Map(steps.flatMap((step) => step.candidates.map(({ id }) => [id, step])));
  return from(
    tunedNodes(chosen, node).flatMap((node) => {
      const trace = tracer(candidates, node);
      const evidenceOf = ({ candidate, text }: SentenceOrigin) =>
        candidate === 0 ? [] : evidence(run, stepOf.get(candidate)!, candidate, node, text);
      return sentencesOf(chosen.prompts[node]).map(({ text }, i) => {
        const last = trace(chosen.id, spaced(text));
        const { iteration, origin } = candidates[last.candidate];
        let first = last;
        while (first.earlier) first = first.earlier;
        const shown = evidenceOf(last);
        const inputs = shown.map(({ input }) => inputText(input));
        return {
          node,
          sentence: i + 1,
          text,
          change: last.change,
          candidate: last.candidate,
          iteration,
          origin,
          evidence: shown.map(({ id }) => id),
          nearest: nearest(text, inputs),
          firstCandidate: first.candidate,
          firstIteration: candidates[first.candidate].iteration,
          firstEvidence: evidenceOf(first).map(({ id }) => id),
          firstText: first.text,
        };
      });
    }),
  );
}

/** A function that follows a sentence of a candidate back through its parents. Its place in the prompt is no matter. */
function tracer(candidates: readonly Candidate[], node: string): (id: number, text: string) => SentenceOrigin {
  const sets: Set<string>[] = [];
  const known = new Map<string, SentenceOrigin>();
  const sentencesIn = (id: number) => {
    sets[id] ??= new Set(sentencesOf(candidates[id].prompts[node]).map(({ text }) => spaced(text)));
    return sets[id];
  };
  const trace = (id: number, text: string): SentenceOrigin => {
    const key = `${id} ${text}`;
    if (!known.has(key)) known.set(key, follow(id, text));
    return known.get(key)!;
  };
  const follow = (candidate: number, text: string): SentenceOrigin => {
    const { parents } = candidates[candidate];
    if (parents.length === 0) return { candidate, text, change: "seed" };
    const inherited = parents.filter((id) => sentencesIn(id).has(text)).map((id) => trace(id, text));
    if (inherited.length > 0) return inherited.reduce((a, b) => b.candidate < a.candidate ? b : a);

    const ancestors = new Set(parents);
    for (const id of ancestors) for (const parent of candidates[id].parents) ancestors.add(parent);
    const holder = ancestors.values().find((id) => sentencesIn(id).has(text));
    if (holder !== undefined) return { candidate, text, change: "restored", earlier: trace(holder, text) };

    const alike = likeness([candidate, ...parents].flatMap((id) => [...sentencesIn(id)]));
    const gone = parents.flatMap((id) =>
      [...sentencesIn(id).difference(sentencesIn(candidate))].map((text) => ({ id, text }))
    );
    const was = closest(gone, (old) => alike(text, old.text), REWORDED);
    return { candidate, text, change: was ? "reworded" : "added", earlier: was && trace(was.id, was.text) };
  };
  return trace;
}

/** The examples that the writer of a node's prompt was shown; or, for a demonstration, the one that it quotes. */
function evidence({ data, settings }: RunRecord, step: Step, id: number, node: string, text: string): Example[] {
  const own = step.reflections.filter((reflection) => reflection.node === node && reflection.purpose !== "judge");
  const wrote = own.filter(({ candidate }) => candidate === id);
  // A synthetic rewrite sees the examples only by way of those that were invented from them.
  const ids = [...wrote, ...own.filter(({ purpose }) => purpose === "example")].flatMap(({ evidence }) => evidence);
  if (step.kind === "search" && step.reflections.length === 0) {
    ids.push(...(settings.redacted ? marksOf(text) : copiedSpans(text, data.train)).map(({ example }) => example));
  }
  // Ids are unique only within a split. A rewrite with no batch of its own was shown the parent's calibration.
  const batch = step.evaluations.find(({ purpose }) => purpose === "batch");
  const calibrating = batch
    ? batch.split
    : wrote.some(({ purpose, evidence }) => purpose === "rewrite" && evidence.length > 0);
  const examples = calibrating ? [...data.calibration, ...data.train] : [...data.train, ...data.calibration];
  return [...new Set(ids)].flatMap((id) => examples.find((example) => example.id === id) ?? []);
}

/** The input that is most like a sentence, if any is at all. */
function nearest(sentence: string, inputs: readonly string[]): string | null {
  const own = contentStems(sentence);
  const gists = inputs.map(contentStems);
  const alike = likeness([own, ...gists]);
  const at = closest(gists.keys(), (i) => alike(own, gists[i]), 0.01);
  return at === undefined ? null : inputs[at];
}

/** A rule and its example share a word or two, in any form. Words such as "is" and "the" would outweigh those. */
function contentStems(text: string): string {
  return wordsOf(text).filter(({ word }) => !STOP_WORDS.has(word)).map(({ word }) => word.slice(0, 5)).join(" ");
}

function spaced(text: string): string {
  return text.replace(/\s+/g, " ");
}
