import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scaleOf } from "../../lib/metrics/distribution.ts";
import { aggregate, type Metric, type Score } from "../../lib/metrics/metric.ts";
import { bm25, labelSet, loadBenchmark, rankMatch, squadForm, tokenF1, wasserstein } from "../../lib/mod.ts";
import type { SearchHit } from "../../lib/retrieval/retriever.ts";
import { sample, seeded } from "../../lib/statistics/random.ts";
import type { Agreement } from "./math.ts";

/** BM25, the Wasserstein distance and the F1 scores against bm25s, SciPy and scikit-learn, which `python` must have. */
export async function againstReferences(dataFolder: string, python: string): Promise<Agreement[]> {
  const { corpus, queries, answers } = await hotpotCases(dataFolder);
  const distributions = await surveyCases(dataFolder), labels = await labelCases(dataFolder);
  const input = JSON.stringify({ corpus, queries, answers, distributions, labels });
  const script = fileURLToPath(new URL("references.py", import.meta.url));
  const theirs = JSON.parse(execFileSync(python, [script], { input, encoding: "utf8", maxBuffer: 1e8 }));

  const index = bm25(corpus), pairs = (hits: SearchHit[]) => hits.map(({ index, score }) => [index, score]);
  const graded = (metric: Metric, reply: string, target: unknown) =>
    metric.score(reply, { id: "", input: "", target }) as Score;
  return [
    compare(
      "BM25: a HotpotQA question's own paragraphs and the corpus's best ten, in order, against bm25s",
      queries.map(({ text, own }) => [pairs(index.rank(text, own)), pairs(index.search(text, 10))]),
      theirs.bm25.map(({ own, best }: Record<string, unknown>) => [own, best]),
    ),
    compare(
      "Wasserstein distance and rank match: random shares on SubPOP's scales, against SciPy",
      distributions.map(({ given, ...target }) => [
        graded(wasserstein(), `[${given}]`, target).display,
        graded(rankMatch(), `[${given}]`, target).score,
      ]),
      theirs.distances,
    ),
    compare(
      "Token F1: HotpotQA answers and the words around them, against scikit-learn",
      answers.map(([reply, answer]) => graded(tokenF1({ normalize: squadForm }), reply, answer).score),
      theirs.f1,
    ),
    compare(
      "Micro-F1: batches of 50 GoEmotions label sets with random errors, against scikit-learn",
      labels.map((batch) =>
        aggregate(labelSet(), batch.map(([given, wanted]) => graded(labelSet(), `${given}`, wanted)))
      ),
      theirs.microF1,
    ),
  ];
}

/** A case is any nest of numbers, and agrees if all of them do to within 1e-9. */
function compare(check: string, ours: unknown[], theirs: unknown[]): Agreement {
  const disagreements = ours.flatMap((mine, i) => {
    const [a, b] = [mine, theirs[i]].map((nest) => [nest].flat(4) as number[]);
    const same = a.length === b.length && a.every((value, j) => Math.abs(value - b[j]) < 1e-9);
    return same ? [] : [`case ${i + 1}: ${a} against ${b}`];
  });
  return { check, agreed: ours.length - disagreements.length, total: ours.length, required: 1, disagreements };
}

async function hotpotCases(from: string) {
  const rows = (await loadBenchmark("hotpotqa", { from })).examples.map(({ input, target }) => {
    const { context, question } = input as Record<string, string>;
    return { context, question, paragraphs: context.split(/\n\n(?=\[)/), answer: (target as string[])[0] };
  });
  const corpus = [...new Set(rows.flatMap(({ paragraphs }) => paragraphs))], random = seeded("answers");
  const queries = rows.map((row) => ({ text: row.question, own: row.paragraphs.map((text) => corpus.indexOf(text)) }));
  const answers = rows.map(({ context, answer }) => {
    const start = Math.max(0, context.indexOf(answer)), stray = () => Math.floor(random() * 30) - 8;
    return [context.slice(Math.max(0, start - stray()), start + answer.length + stray()), answer];
  });
  return { corpus, queries, answers };
}

async function surveyCases(folder: string) {
  const random = seeded("shares"), count = () => 1 + Math.floor(random() * 6), cases = [];
  for (const survey of ["opinionqa", "subpop-eval"]) {
    const text = await Deno.readTextFile(join(folder, "subpop", survey, "refined_qkey_dict.json"));
    for (const { ordinal } of Object.values<{ ordinal: number[] }>(JSON.parse(text))) {
      cases.push({ given: ordinal.map(count), shares: ordinal.map(count), ordinal });
    }
  }
  return cases.filter(scaleOf);
}

async function labelCases(from: string): Promise<string[][][][]> {
  const { task, examples } = await loadBenchmark("goemotions", { from }), random = seeded("labels");
  const pairs = examples.filter(({ split }) => split === "test").slice(0, 5000).map(({ target }) => {
    const wanted = target as string[], stray = sample(task.labels!, Math.floor(random() * 3), random);
    return [[...wanted.filter(() => random() < 0.7), ...stray], wanted];
  });
  return [...Map.groupBy(pairs, (_, i) => Math.floor(i / 50)).values()];
}
