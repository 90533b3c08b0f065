import { sum } from "simple-statistics";
import { clusters, type Example } from "../../examples/example.ts";
import { type Model, ModelError } from "../../models/model.ts";
import type { Session } from "../../models/session.ts";
import { isScored, outputText } from "../../program/outcome.ts";
import { Scorer, setUpScoring } from "../../program/scorer.ts";
import type { Task } from "../../program/task.ts";
import { wordsOf } from "../../text/words.ts";
import { type Condition, CONDITIONS, posed, type Texts } from "./conditions.ts";
import type { Finding } from "./findings.ts";
import { FORMER_ASKS } from "./former.ts";
import type { RewritingSetup } from "./options.ts";
import { type Mode, prepare, questionOf } from "./prepare.ts";
import type { Rewriters } from "./stages.ts";
import { ASKS } from "./templates.ts";

/** A `former` experiment is one that version 0.1.0 began. */
type Work = RewritingSetup & { session: Session; former: boolean };

/** The questions of one dataset in one mode. */
interface Batch {
  task: Task;
  label: string;
  questions: { example: Example; finding: Finding }[];
}

/** All rewriting comes first, and then each model's answers, so that one model is at work at a time. */
export async function experiment(work: Work): Promise<Finding[]> {
  const batches: Batch[] = [];
  for (const dataset in work.datasets) {
    for (const mode of work.modes) batches.push(await rewriteAll(work, dataset, mode));
  }
  for (const model of work.models) for (const batch of batches) await answerAll(work, model, batch);
  for (const batch of batches) await align(work, batch);
  return batches.flatMap(({ questions }) => questions.map(({ finding }) => finding));
}

async function rewriteAll(work: Work, dataset: string, mode: Mode): Promise<Batch> {
  const { session, seed, remover, rewriter, judge, temperature, maxTokens, filter, former } = work;
  const { task, examples } = work.datasets[dataset];
  const label = `${dataset}, ${mode}`;
  const asking = (model: Model): Rewriters["judge"] => ({
    ask: (request, role) => session.ask(model, request, `${seed}/${role}`),
  });
  const cast = { remover: asking(remover), rewriter: asking(rewriter), judge: asking(judge) };
  const rewriters = { ...cast, asks: former ? FORMER_ASKS : ASKS, temperature, maxTokens };
  const places = new Map(clusters(examples).flatMap((members, i) => members.map((example) => [example, i])));
  const progress = { label: `Rewriting ${label}`, done: 0, total: examples.length };
  const outages: ModelError[] = [];
  session.report({ ...progress });
  const questions = await session.all(examples.map(async (example) => {
    const question = questionOf(example);
    const { failure, answerFree, rewritten, ...rest } = await prepare(rewriters, question, mode, filter);
    if (failure?.cause?.kind === "outage") outages.push(failure.cause);
    session.report({ ...progress, done: ++progress.done });
    const texts = { ...question, answerFree, rewritten, failure: failure?.message, replies: {} };
    const change = rewritten && !former && { unchanged: wording(rewritten.question) === wording(question.question) };
    const cluster = places.get(example)!;
    return { example, finding: { dataset, mode, id: example.id, cluster, ...rest, ...change, scores: {}, texts } };
  }));
  if (2 * outages.length > examples.length) {
    throw new ModelError("fatal", `The server seems to be down. Run again to resume. ${outages[0].message}`);
  }
  return { task, label, questions };
}

function wording(text: string): string {
  return wordsOf(text).map(({ word }) => word).join(" ");
}

function keptIn({ questions }: Batch): { example: Example; finding: Finding; texts: Texts }[] {
  return questions.filter(({ finding }) => finding.fate === "kept").map(({ example, finding }) => {
    const { question, context, answerFree, rewritten } = finding.texts!;
    return { example, finding, texts: { question, context, answerFree: answerFree!, rewrite: rewritten!.question } };
  });
}

async function answerAll(
  { session, seed, judge, former }: Work,
  model: Model,
  batch: Batch,
): Promise<void> {
  const kept = keptIn(batch);
  if (kept.length === 0) return;
  for (const condition of Object.keys(CONDITIONS) as Condition[]) {
    const { task, examples } = posed(condition, batch.task, kept, former);
    const setup = setUpScoring({ task, model, reflector: judge, seed }, examples);
    const pass = { label: `${model.name} on ${batch.label}, ${condition}`, draw: ["answer"] };
    const { outcomes } = await new Scorer(setup, session).score(setup.program.seed, examples, pass);
    outcomes.forEach((outcome, i) => {
      const { scores, texts } = kept[i].finding;
      (scores[model.name] ??= {})[condition] = isScored(outcome) ? outcome.score : null;
      (texts!.replies[model.name] ??= {})[condition] = isScored(outcome) ? outputText(outcome) : outcome.reason;
    });
  }
}

async function align({ session, embedder }: Work, batch: Batch): Promise<void> {
  const kept = keptIn(batch).filter(({ texts }) => texts.answerFree !== "");
  if (!embedder || kept.length === 0) return;
  const vectors = await session.embed(
    embedder,
    kept.flatMap(({ texts }) => [texts.answerFree, texts.question, texts.rewrite]),
  );
  const cosine = (a: number[], b: number[]) =>
    sum(a.map((x, i) => x * b[i])) / (Math.hypot(...a) * Math.hypot(...b) || 1);
  kept.forEach(({ finding }, i) => {
    const [context, original, rewrite] = vectors.slice(3 * i, 3 * i + 3);
    finding.alignment = cosine(rewrite, context) - cosine(original, context);
  });
}
