import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { liveBenchMath } from "../../lib/benchmarks/graders/livebench.ts";
import { olympiadBench } from "../../lib/benchmarks/graders/olympiadbench.ts";
import { mathEquivalence } from "../../lib/metrics/math.ts";
import type { Metric } from "../../lib/metrics/metric.ts";
import { pairsFrom } from "./math_pairs.ts";

/** How often a grader gave the reference's verdict. `required` is a share from 0 to 1. */
export interface Agreement {
  check: string;
  agreed: number;
  total: number;
  required: number;
  disagreements: string[];
}

interface Case {
  id: string;
  input?: string;
  reply: string;
  target: unknown;
  expected: number;
}

/** The maths graders against stored judgments and gold answers. */
export async function agreement(dataFolder: string): Promise<Agreement[]> {
  const olympiad = await olympiadGolds(dataFolder), math500 = await math500Golds(dataFolder);
  const boxed = (golds: Gold[], target: (gold: Gold) => unknown) =>
    golds.map((gold) => ({ id: gold.id, reply: inBox(gold.gold), target: target(gold), expected: 1 }));
  const asRow = ({ gold, tolerance, type }: Gold) => ({ answer: gold, tolerance, type });
  const live = async (task: string, required: number) =>
    compare(`LiveBench ${task}: stored judgments`, liveBenchMath(), await judgments(dataFolder, task), required);
  return [
    await live("math_comp", 1),
    await live("olympiad", 1),
    await live("AMPS_Hard", 0.97),
    await compare("OlympiadBench: the authors' scoring pairs", olympiadBench(), await scoringPairs(dataFolder), 1),
    await compare("olympiadBench(): boxed OlympiadBench golds", olympiadBench(), boxed(olympiad, asRow), 1),
    await compare("olympiadBench(): boxed MATH-500 golds", olympiadBench(), boxed(math500, asRow), 1),
    await compare("mathEquivalence(): boxed OlympiadBench golds", mathEquivalence(), boxed(olympiad, (g) => g.gold), 1),
    await compare("mathEquivalence(): boxed MATH-500 golds", mathEquivalence(), boxed(math500, (g) => g.gold), 1),
  ];
}

/** The graders against math-verify, which `python` must have (requirements-math.txt), on rewritten gold answers. */
export async function againstMathVerify(dataFolder: string, python: string): Promise<Agreement[]> {
  const pairs = pairsFrom([...await olympiadGolds(dataFolder), ...await math500Golds(dataFolder)]);
  const script = fileURLToPath(new URL("math_verify_verdicts.py", import.meta.url));
  const child = new Deno.Command(python, { args: [script], stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  const input = new Blob([
    JSON.stringify(pairs.map(({ gold, candidate }) => [`$\\boxed{${gold}}$`, inBox(candidate)])),
  ]);
  // If Python stops before it has read its input, its own message says more than the broken pipe.
  const [{ success, stdout, stderr }] = await Promise.all([
    child.output(),
    input.stream().pipeTo(child.stdin).catch(String),
  ]);
  if (!success) throw new Error(`Cannot run math-verify with ${python}: ${new TextDecoder().decode(stderr)}`);
  const verdicts: boolean[] = JSON.parse(new TextDecoder().decode(stdout));
  const cases = pairs.map(({ id, gold, candidate }, i) => ({
    id,
    reply: inBox(candidate),
    target: gold,
    expected: Number(verdicts[i]),
  }));
  const rows = cases.map((pair) => ({ ...pair, target: { answer: pair.target } }));
  const title = `math-verify on rewritten golds, ${verdicts.filter(Boolean).length} of them equal`;
  return [
    await compare(`mathEquivalence(): ${title}`, mathEquivalence(), cases, 0.97),
    await compare(`olympiadBench(): ${title}`, olympiadBench(), rows, 0.97),
  ];
}

async function compare(check: string, metric: Metric, cases: Case[], required: number): Promise<Agreement> {
  if (cases.length === 0) throw new Error(`Found no cases for "${check}"`);
  const disagreements: string[] = [];
  for (const { id, input = "", reply, target, expected } of cases) {
    const { score } = await metric.score(reply, { id, input, target });
    if (Math.abs(score - expected) > 1e-9) disagreements.push(`${id}: scored ${score}, the reference ${expected}`);
  }
  return { check, agreed: cases.length - disagreements.length, total: cases.length, required, disagreements };
}

function inBox(answer: string): string {
  return `So the final answer is $\\boxed{${answer}}$.`;
}

interface Gold {
  id: string;
  gold: string;
  tolerance?: string;
  type?: string;
}

async function olympiadGolds(folder: string): Promise<Gold[]> {
  const rows: { id: number; final_answer: string[]; error: string | null; answer_type: string }[] = JSON.parse(
    await Deno.readTextFile(join(folder, "olympiadbench", "OE_TO_maths_en_COMP.json")),
  );
  return rows.map(({ id, final_answer, error, answer_type }) => {
    return { id: `olympiadbench ${id}`, gold: final_answer[0], tolerance: error ?? undefined, type: answer_type };
  });
}

async function math500Golds(folder: string): Promise<Gold[]> {
  const rows = await readLines<{ unique_id: string; answer: string }>(join(folder, "math-500", "test.jsonl"));
  return rows.map(({ unique_id, answer }) => ({ id: `math-500 ${unique_id}`, gold: answer }));
}

async function scoringPairs(folder: string): Promise<Case[]> {
  const rows: { GT: string; Ans: { answer: string; equal: boolean; precision?: unknown }[] }[] = JSON.parse(
    await Deno.readTextFile(join(folder, "math-equivalence", "olympiadbench_scoring_examples.json")),
  );
  return rows.flatMap(({ GT, Ans }, i) =>
    Ans.map(({ answer, equal, precision }, j) => ({
      id: `reference ${i + 1}, candidate ${j + 1}`,
      reply: answer,
      target: { answer: GT, tolerance: precision?.toString() },
      expected: Number(equal),
    }))
  );
}

async function judgments(dataFolder: string, task: string): Promise<Case[]> {
  type Question = { question_id: string; turns: string[]; ground_truth: string; subtask: string };
  type Answer = { answer_id: string; choices: { turns: string[] }[] };
  type Judgment = { question_id: string; answer_id: string; score: number };
  const folder = join(dataFolder, "livebench-math", task);
  const questions = Map.groupBy(await readLines<Question>(join(folder, "question.jsonl")), (row) => row.question_id);
  const replies = new Map<string, string>();
  for await (const { name } of Deno.readDir(join(folder, "model_answer"))) {
    for (const { answer_id, choices } of await readLines<Answer>(join(folder, "model_answer", name))) {
      replies.set(answer_id, choices[0].turns.at(-1)!);
    }
  }
  const rows = await readLines<Judgment>(join(folder, "model_judgment", "ground_truth_judgment.jsonl"));
  return rows.map(({ question_id, answer_id, score }) => {
    const [{ turns, ground_truth, subtask }] = questions.get(question_id)!;
    const target = { answer: ground_truth, subtask };
    return { id: `answer ${answer_id}`, input: turns[0], reply: replies.get(answer_id)!, target, expected: score };
  });
}

async function readLines<Row>(path: string): Promise<Row[]> {
  return (await Deno.readTextFile(path)).split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
}
