import { z } from "zod";
import type { SplitName } from "../examples/example.ts";
import { YES_NO } from "../metrics/answers.ts";
import { retrievalAndGeneration } from "../metrics/retrieval.ts";
import { bm25 } from "../retrieval/bm25.ts";
import { type Benchmark, type LoaderOptions, texts } from "./benchmark.ts";
import { joined, passage, questionAnswering, type QuestionTaskOptions } from "./questions.ts";

/** A row of HotpotQA or 2WikiMultiHopQA. */
export interface MultiHopRow {
  id: string;
  question: string;
  answer: string;
  paragraphs: { title: string; sentences: string[] }[];
  /** The titles of the paragraphs that the answer rests on. */
  sources: string[];
  split?: SplitName;
}

const asked = { question: z.string(), answer: z.string() };

const authors = z.object({
  _id: z.string(),
  ...asked,
  context: z.array(z.tuple([z.string(), texts])),
  supporting_facts: z.array(z.tuple([z.string(), z.unknown()])),
}).transform(({ _id, context, supporting_facts, ...row }) => ({
  id: _id,
  ...row,
  paragraphs: context.map(([title, sentences]) => ({ title, sentences })),
  sources: supporting_facts.map(([title]) => title),
}));

const hub = z.object({
  id: z.string(),
  ...asked,
  context: z.object({ title: texts, sentences: z.array(texts) }),
  supporting_facts: z.object({ title: texts }),
}).transform(({ context, supporting_facts, ...row }) => ({
  ...row,
  paragraphs: context.title.map((title, i) => ({ title, sentences: context.sentences[i] ?? [] })),
  sources: supporting_facts.title,
}));

/** Reads a row in the authors' layout or in Hugging Face's. */
export const multiHopRow: z.ZodType<MultiHopRow> = z.union([hub, authors], {
  error:
    "expected an id, a question, an answer, a context and supporting_facts, as the authors or Hugging Face have them",
});

/** All ten paragraphs, as in GTBP; the best three, as in the Reflector paper; or a search of them all, as in FLARE. */
export const HOP_VARIANTS: readonly string[] = ["distractor", "top-three", "retrieval"];

/** How many passages a search of the whole corpus gives. */
export const RETRIEVED = 5;

/** The benchmark in one of its variants. `gap` is what the file leaves out between sentences. */
export function multiHop(
  rows: MultiHopRow[],
  gap: string,
  { variant, grader }: LoaderOptions & { variant?: string },
): Benchmark {
  const own = rows.map((row) => row.paragraphs.map(({ title, sentences }) => passage(title, sentences.join(gap))));
  const quiz: QuestionTaskOptions = {
    description: "Answer a question that takes facts from several Wikipedia paragraphs, among others that mislead.",
    grader: grader ?? (variant === "top-three" ? "exact" : "f1"),
    format: "a name, a short phrase, yes or no",
    closed: YES_NO,
  };
  const asking = (context: (i: number) => string[]) =>
    questionAnswering(
      rows.map(({ id, question, answer, split }, i) => {
        return { id, question, answers: [answer], context: joined(context(i)), ...split && { split } };
      }),
      quiz,
    );
  if (variant === "distractor") return asking((i) => own[i]);

  const corpus = [...new Set(own.flat())];
  const index = bm25(corpus);
  if (variant === "top-three") {
    const places = new Map(corpus.map((text, i) => [text, i]));
    const ranked = (i: number) => index.rank(rows[i].question, [...new Set(own[i])].map((text) => places.get(text)!));
    return asking((i) => ranked(i).slice(0, 3).map((hit) => corpus[hit.index]));
  }
  const { task, examples } = asking((i) => index.search(rows[i].question, RETRIEVED).map((hit) => corpus[hit.index]));
  const evidence = (i: number) => [...new Set(rows[i].sources)].map((title) => passage(title, ""));
  return {
    task: { ...task, metric: retrievalAndGeneration({ generation: task.metric }) },
    examples: examples.map((example, i) => ({ ...example, target: { answer: example.target, evidence: evidence(i) } })),
    corpus,
  };
}
