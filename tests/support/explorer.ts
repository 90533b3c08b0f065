// deno-lint-ignore-file no-explicit-any
import { loadRun } from "reflectory";
import { sample, seeded } from "../../lib/statistics/random.ts";
import { Journal } from "../../lib/store/journal.ts";

/** A run that has these steps. What a step leaves out is empty. */
export function written(folder: string, data: any, steps: any[], more = {}) {
  const model = { name: "scripted", identity: {} }, parts = { metric: { name: "given" }, optimizer: { name: "given" } };
  const header = { format: 1, task: { prompt: "Seed." }, ...parts, model, reflector: model, seed: 0, data, ...more };
  const empty = { parents: [], candidates: [], evaluations: [], reflections: [], trials: [], accepted: [], chosen: 0 };
  const whole = steps.map((step, i) => ({ kind: i > 0 ? "search" : "seed", iteration: i, ...empty, ...step }));
  Journal.open(folder, header as any, whole);
  return loadRun(folder);
}

/** An evaluation, from [example, score, reply] for each outcome. A null score is an unscored example. */
export function evaluation(candidate: number, purpose: string, rows: any[][], more = {}) {
  const scores = rows.flatMap(([, score]) => score ?? []);
  const outcomes = rows.map(([example, score, text = `reply ${candidate} to ${example}`]) =>
    score === null
      ? { kind: "unscored", example, reason: "It timed out." }
      : { kind: "scored", example, score, trace: { main: { text, finish: "stop" } } }
  );
  const score = scores.reduce((sum, one) => sum + one, 0) / scores.length;
  return { candidate, purpose, score, n: scores.length, outcomes, ...more };
}

export const candidate = (id: number, parents: number[], main: string) => ({ id, parents, prompts: { main } });

/**
 * A made-up search of any size. Each child adds a rule to a recent leader, and changes a few of its answers.
 * `dropped` is the share that is raced out, `rejected` the share that only has a trial, and `words` a reply's length.
 */
export function grown(folder: string, { size = 1000, columns = 150, dropped = 0, rejected = 0, words = 1 } = {}) {
  const random = seeded("explorer"), pick = (n: number) => Math.floor(n * random());
  const vocabulary = Array.from({ length: 3000 }, () => pick(36 ** (2 + pick(6))).toString(36));
  const prose = (length: number) =>
    Array.from({ length }, () => vocabulary[Math.floor(3000 * random() ** 3)]).join(" ");
  const examples = (split: string, length: number) =>
    Array.from({ length }, (_, i) => ({ id: `${split}${i}`, input: prose(30), target: "yes" }));
  const data = { train: examples("t", 100), calibration: examples("c", columns), test: examples("h", 5) };
  const row = (id: string, right: boolean) => [id, Number(right), `${prose(words - 1)} ${right ? "yes" : "no"}`.trim()];
  const calibrated = (id: number, skills: number[], asked = columns, status = "complete") => {
    const rows = data.calibration.map(({ id }, i) => row(id, skills[i] > 0));
    return evaluation(id, "calibration", sample(rows, asked, random), { status });
  };
  const seed = { id: 0, prompt: prose(60), skills: data.calibration.map(() => 4 * random() - 2.4), score: 0 };
  const steps: any[] = [{ candidates: [candidate(0, [], seed.prompt)], evaluations: [calibrated(0, seed.skills)] }];
  const leaders = [{ ...seed, score: steps[0].evaluations[0].score }];
  for (let id = 1; id < size; id++) {
    const parent = leaders[pick(Math.min(12, leaders.length))], prompt = `${parent.prompt}\n- ${prose(14)}.`;
    const skills = parent.skills.map((skill) => skill + 0.02 + 0.7 * (random() - 0.5)), fate = random();
    const shown = sample(data.train, 3, random), evidence = shown.map(({ id }) => id);
    const messages = [
      { role: "user", content: ["Improve this.", parent.prompt, ...shown.map(({ input }) => input)].join("\n") },
      { role: "assistant", content: `${prose(80)}\n${prompt}` },
    ];
    const evaluations = [
      evaluation(parent.id, "batch", evidence.map((id) => row(id, false))),
      evaluation(id, "trial", evidence.map((id, i) => row(id, fate >= rejected && i < 2))),
    ];
    if (fate >= rejected + dropped) {
      evaluations.push(calibrated(id, skills));
      leaders.push({ id, prompt, skills, score: evaluations[2].score });
      leaders.sort((a, b) => b.score - a.score);
    } else if (fate >= rejected) evaluations.push(calibrated(id, skills, Math.ceil(columns / 3), "dropped"));
    steps.push({
      ...{ parents: [parent.id], candidates: [candidate(id, [parent.id], prompt)], evaluations },
      reflections: [{ purpose: "rewrite", node: "main", evidence, messages, candidate: id }],
      trials: [{ candidate: id, examples: evidence, parent: 0, child: evaluations[1].score, passed: fate >= rejected }],
      ...{ accepted: fate >= rejected ? [id] : [], chosen: leaders[0].id },
    });
  }
  return written(folder, data, steps, { task: { prompt: seed.prompt } });
}

/** Text that would do something, were it taken for markup or mathematics. */
export const MARKUP = `</script><!-- <script><img src=x onerror="document.title='run'"> $a_b$ &amp;`;

/**
 * A run that is small enough to check by eye. The seed has three children: 1, which is the best; 2, which fails its
 * trial; and 3, which is dropped while it stands at 100%. 4 merges 1 and 3. The two splits share their ids.
 */
export function smallRun(folder: string) {
  const examples = (split: string) =>
    [..."abcd"].map((id) => ({ id, input: `${split} ${id} ${MARKUP}`, target: `target of ${split} ${id}` }));
  const data = { train: examples("train"), calibration: examples("calibration"), test: examples("secret") };
  const messages = [{ role: "user", content: "Mend it." }, { role: "assistant", content: `Mended. ${MARKUP}` }];
  const rewrite = (candidate: number) => ({ purpose: "rewrite", node: "main", evidence: ["a"], messages, candidate });
  const seed = "Answer the question briefly.";
  return written(folder, data, [{
    candidates: [candidate(0, [], seed)],
    evaluations: [evaluation(0, "calibration", [["a", 1], ["b", 0], ["c", 0], ["d", 0]])],
  }, {
    ...{ parents: [0], reflections: [1, 2, 3].map(rewrite), accepted: [1, 3], chosen: 1 },
    candidates: [MARKUP, "Two.", "Three."].map((rule, i) => candidate(i + 1, [0], `${seed}\n${rule}`)),
    evaluations: [
      evaluation(0, "batch", [["a", 0, "batch a"], ["b", 1, "batch b"]]),
      evaluation(2, "trial", [["a", 0], ["b", 0, "trial b"]]),
      evaluation(1, "calibration", [["a", 0], ["b", 1, MARKUP], ["c", 1], ["d", 1]]),
      evaluation(3, "calibration", [["d", 1], ["a", 1]], { status: "dropped" }),
    ],
    trials: [{ candidate: 2, examples: ["a", "b"], parent: 0.5, child: 0, passed: false }],
  }, {
    ...{ parents: [1, 3], accepted: [4], chosen: 1 },
    candidates: [candidate(4, [1, 3], `${seed}\n${MARKUP}\nThree.`)],
    evaluations: [evaluation(4, "calibration", [["a", 0], ["b", 1], ["c", 0], ["d", null]], { status: "partial" })],
  }], { task: { prompt: seed } });
}
