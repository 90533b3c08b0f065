import assert from "node:assert/strict";
import { type BenchmarkOptions, loadBenchmark } from "../../lib/benchmarks/load.ts";
import { type Benchmark, type BenchmarkName, evaluate, type Message } from "../../lib/mod.ts";
import type { ChatRequest, Reply } from "../../lib/models/model.ts";
import { calling, replying, scratch } from "../support/scripted.ts";
import { offline, startMirror } from "./mirror.ts";

async function load(name: BenchmarkName, options: BenchmarkOptions = {}): Promise<Benchmark> {
  await using server = startMirror();
  return await loadBenchmark(name, { mirror: server.mirror, store: server.store, ...options });
}

/** What each reply scores on one example. */
async function scores({ task, examples }: Benchmark, at: number, ...replies: (string | Partial<Reply>)[]) {
  const results = replies.map((reply) => evaluate({ task, examples: [examples[at]], model: replying(reply) }));
  return (await Promise.all(results)).map(({ score }) => Number(score!.toFixed(3)));
}

const field = ({ examples }: Benchmark, at: number, name: string) =>
  (examples[at].input as Record<string, string>)[name];
const titles = (benchmark: Benchmark) => field(benchmark, 0, "context").match(/(?<=^\[).*?(?=\])/gm);
const column = ({ examples }: Benchmark, name: "id" | "split" | "group" | "target") => examples.map((e) => e[name]);

offline("hotpotqa shows every paragraph and gives F1, with no credit for a padded yes", async () => {
  const hotpot = await load("hotpotqa");
  assert.deepEqual(column(hotpot, "id"), ["orn", "pell", "quay"]);
  assert.deepEqual(titles(hotpot), ["Weather", "Orn Mill", "Cheese", "Ada Venn", "Rivers"]);
  assert.match(field(hotpot, 0, "context"), /grinds rye\. Ada Venn built/);
  assert.deepEqual(await scores(hotpot, 0, "Ada built it.\nAnswer: River Sull", "Sull", "yes"), [1, 0.667, 0]);
  const wiki = await load("2wikimultihopqa");
  assert.equal(field(wiki, 0, "context"), "[Orn] Orn is a town. It dates from 1100.\n\n[Orn] Orn is a fish.");
  assert.deepEqual(await scores(wiki, 0, "Yes.", "yes it is"), [1, 0]);
});

offline("hotpotqa's top three come from the question's own paragraphs, and the match is exact", async () => {
  const hotpot = await load("hotpotqa", { variant: "top-three" });
  assert.deepEqual(titles(hotpot), ["Ada Venn", "Orn Mill", "Rivers"]);
  assert.deepEqual(await scores(hotpot, 0, "Answer: river Sull.", "Sull"), [1, 0]);
});

offline("hotpotqa under retrieval searches one corpus, and weighs the evidence at 0.3", async () => {
  const hotpot = await load("hotpotqa", { variant: "retrieval" });
  assert.equal(hotpot.corpus!.length, 9);
  assert.deepEqual(hotpot.examples[0].target, { answer: ["the river Sull"], evidence: ["[Orn Mill]", "[Ada Venn]"] });
  assert.ok(titles(hotpot)!.includes("Bo Tarr"));
  assert.deepEqual(await scores(hotpot, 0, "river Sull", "Wend"), [1, 0.3]);
});

offline("as a workflow, a benchmark retrieves by the model's query and not by the question", async () => {
  const hotpot = await load("hotpotqa", { variant: "retrieval", workflow: { count: 2 } });
  assert.deepEqual(Object.keys(hotpot.examples[0].input), ["question"]);
  // One reply serves as both the query and the answer.
  assert.deepEqual(await scores(hotpot, 0, "Orn Mill, Ada Venn\nAnswer: Wend", "Answer: cheese"), [0.3, 0]);
  const medical = await load("medqa", { corpus: ["Scurvy is a lack of vitamin C.", "Iron rusts."], workflow: true });
  assert.deepEqual(await scores(medical, 0, "scurvy\nAnswer: B", "Answer: B"), [1, 0.7]);
  await assert.rejects(load("hotpotqa", { workflow: true }), /'workflow' needs passages/);
});

offline("an input in two published splits stays only in the later", async () => {
  const hotpot = await load("hotpotqa", { train: true });
  assert.deepEqual(column(hotpot, "id"), ["rusk", "orn", "pell", "quay"]);
  assert.deepEqual(column(hotpot, "split"), ["train", "test", "test", "test"]);
  assert.deepEqual(column(await load("goemotions"), "id"), ["t1", "t2", "d1", "e1"]);
});

offline("goemotions names its labels and reads quoted comments", async () => {
  const emotions = await load("goemotions");
  const expected = { id: "t2", input: 'A "great" day, again', target: ["anger", "joy"], split: "train" };
  assert.deepEqual(emotions.examples[1], expected);
  assert.match(emotions.task.prompt, /anger, joy, neutral/);
  assert.deepEqual(await scores(emotions, 1, "joy, anger", "joy"), [1, 0.667]);
});

offline("trec writes its coarse labels out, and reads a file that is not UTF-8", async () => {
  const trec = await load("trec");
  assert.deepEqual(trec.examples, [
    { id: "train-1", input: "Who runs the café at Orn ?", target: "human", split: "train" },
    { id: "train-2", input: "When was Orn Mill built ?", target: "number", split: "train" },
    { id: "test-1", input: "Where is Pell : north or south ?", target: "location", split: "test" },
  ]);
  assert.match(trec.task.prompt, /abbreviation, description, entity, human, location, number\.$/);
  assert.deepEqual(await scores(trec, 0, "Human", "entity"), [1, 0]);
});

offline("subj labels a sentence by its file, and only a line feed ends one", async () => {
  assert.deepEqual((await load("subj")).examples, [
    { id: "objective-1", input: "a miller returns to orn .", target: "objective" },
    { id: "subjective-1", input: "a cliché … and a dull one .", target: "subjective" },
    { id: "subjective-2", input: "lovely .", target: "subjective" },
  ]);
});

offline("sst-5 names its five grades, and a near miss earns nothing", async () => {
  const sst = await load("sst-5");
  assert.deepEqual(column(sst, "target"), ["very negative", "positive", "neutral", "very positive"]);
  assert.deepEqual(column(sst, "split"), ["train", "train", "calibration", "test"]);
  assert.deepEqual([sst.examples[1].input, sst.examples[3].input], ["2 good hours .", "a crème of a film ."]);
  assert.deepEqual(await scores(sst, 3, "very positive", "positive"), [1, 0]);
});

offline("a line in another layout is refused with the layout that it should have", async () => {
  await using server = startMirror(() => new Response("5 off the scale .\n"));
  const options = { mirror: server.mirror, store: server.store };
  await assert.rejects(loadBenchmark("sst-5", options), /expected a digit from 0 to 4/);
  await assert.rejects(loadBenchmark("trec", options), /expected "COARSE:fine question"/);
});

offline("clinc150 keeps the banking intents alone, and an id is the row's place in its split", async () => {
  const clinc = await load("clinc150");
  assert.deepEqual(column(clinc, "id"), ["train-2", "calibration-1", "test-1"]);
  assert.deepEqual(column(clinc, "target"), ["balance", "transfer", "balance"]);
  assert.deepEqual(clinc.task.labels, ["balance", "transfer"]);
});

offline("restaurants-8k cuts each slot from the message, and shows what the customer was asked", async () => {
  const booking = await load("restaurants-8k");
  const empty = { date: null, time: null, people: null, first_name: null, last_name: null };
  assert.deepEqual(booking.examples.map(({ input, target }) => [input, target]), [
    [{ asked: "time", message: "7" }, { ...empty, time: "7" }],
    [{ asked: "nothing", message: "Do you bake rye?" }, empty],
    [{ asked: "people", message: "7" }, { ...empty, people: "7" }],
    [{ asked: "nothing", message: "For Ada on Friday" }, { ...empty, first_name: "Ada", date: "Friday" }],
  ]);
  const replies = [{ first_name: "Ada", date: "Friday" }, { first_name: "Ada" }, {}];
  assert.deepEqual(await scores(booking, 3, ...replies.map((slots) => JSON.stringify({ ...empty, ...slots }))), [
    1,
    0.667,
    0,
  ]);
});

offline("an unknown option is refused with the right ones, also inside 'workflow'", async () => {
  await assert.rejects(load("trec", { language: "en" } as never), /no option 'language'\. Choose from from, store/);
  const misspelt = { variant: "retrieval", workflow: { cuont: 2 } };
  await assert.rejects(load("hotpotqa", misspelt as never), /no option 'cuont'\. Did you mean 'count'\?/);
});

offline("squad-v2 wants 'unanswerable' alone where there is no answer, and groups by paragraph", async () => {
  const squad = await load("squad-v2");
  assert.deepEqual(column(squad, "target"), [["dark rye", "rye"], ["unanswerable"]]);
  assert.deepEqual(column(squad, "group"), ["paragraph 1", "paragraph 1"]);
  assert.deepEqual(await scores(squad, 1, "Answer: Unanswerable.", "Orn", "Orn or unanswerable"), [1, 0, 0]);
  assert.deepEqual(column(await load("squad-v2", { variant: "answerable" }), "id"), ["what"]);
});

offline("boolq and pubmedqa hold replies to their labels, and no conclusion leaks", async () => {
  const boolq = await load("boolq"), pubmed = await load("pubmedqa");
  assert.deepEqual([column(boolq, "target"), boolq.task.labels], [[["yes"], ["no"]], ["yes", "no"]]);
  assert.deepEqual(pubmed.examples[0].input, { context: "All healed.", question: "Does rest help?" });
  assert.deepEqual(column(pubmed, "split"), ["train", "test"]);
  assert.deepEqual(await scores(pubmed, 1, "Maybe.", "yes"), [1, 0]);
});

offline("musique accepts an alias, and a repeated id is made unique", async () => {
  const musique = await load("musique");
  assert.deepEqual(column(musique, "id"), ["2hop", "2hop#2"]);
  assert.deepEqual(await scores(musique, 0, "Venn", "Ada"), [1, 0.667]);
  assert.deepEqual(await scores(await load("musique", { grader: "exact" }), 0, "Venn", "Ada"), [1, 0]);
});

offline(
  "triviaqa mends quoting, reads a hyphen as a space, and cuts pages down to what fits the question",
  async () => {
    const open = await load("triviaqa"), web = await load("triviaqa", { variant: "web" });
    assert.deepEqual(open.examples[0].input, { question: 'Who sang "Rye"?' });
    assert.deepEqual(await scores(open, 0, "Jo Ann Orr", "JoAnn Orr"), [1, 0]);
    assert.equal(field(web, 0, "context"), "Orn Mill is known for rye.");
    assert.deepEqual(column(web, "target"), [["Rye", "Secale cereale"]]);
  },
);

offline("natural-questions takes the long answer as the context of a short one", async () => {
  assert.deepEqual(await scores(await load("natural-questions"), 0, "Answer: venn", "Ada"), [1, 0]);
  const input = { context: "The mill grinds rye", question: "what does orn mill grind" };
  const { examples } = await load("natural-questions", { variant: "pages" });
  assert.deepEqual(examples, [{ id: "1", input, target: ["rye"] }]);
});

offline("ms-marco and hle keep the text questions that have answers, and ask a judge", async () => {
  const marco = await load("ms-marco"), exam = await load("hle");
  assert.deepEqual(column(marco, "target"), [["It grinds rye."]]);
  assert.deepEqual(exam.examples, [{ id: "text", input: { question: "What does Orn Mill grind?" }, target: ["rye"] }]);
  assert.equal(field(await load("hle", { variant: "rationale" }), 0, "context"), "It is a rye mill.");
  for (const benchmark of [marco, exam]) {
    const reflector = replying("Grade: CORRECT");
    assert.equal((await evaluate({ ...benchmark, model: replying("a cereal"), reflector })).score, 1);
    assert.match(reflector.requests[0].messages[0].content!, /<reference>\n.*rye/);
  }
});

offline("fermi names the unit, and leaves out a problem that cannot be scored", async () => {
  const fermi = await load("fermi");
  assert.deepEqual(column(fermi, "target"), [1000, 80, 0.025]);
  assert.deepEqual(column(fermi, "split"), ["train", "calibration", "test"]);
  assert.deepEqual(fermi.examples[0].input, {
    context: "A sack holds 25 kg\nA cart = 40 sacks",
    question: "What does a cart carry? (Unit: kg)",
  });
  assert.deepEqual(await scores(fermi, 0, "25 × 40\nAnswer: 1,000 kg", "100"), [1, 0.667]);
});

offline("medqa letters its options, and retrieves from a user's corpus", async () => {
  const plain = await load("medqa");
  assert.match(field(plain, 0, "question"), /lack\?\n\nA\. Iron\nB\. Vitamin C\n/);
  assert.deepEqual(await scores(plain, 0, "Answer: B", "Answer: A"), [1, 0]);
  const helped = await load("medqa", { corpus: ["Bleeding gums point to vitamin C.", "Bones need calcium."] });
  assert.equal(field(helped, 0, "context"), "Bleeding gums point to vitamin C.");
  assert.deepEqual(await scores(helped, 0, "Answer: B", "Answer: A"), [1, 0.3]);
  assert.deepEqual(await scores(await load("medqa", { corpus: ["Gums are pink."] }), 0, "Answer: B"), [0.7]);
});

offline("gpqa shuffles the options by seed, and the target follows the right one", async () => {
  const first = await load("gpqa");
  first.examples.forEach(({ input, target }, n) => assert.match(`${input}`, RegExp(`^${target}. is ${n + 1}$`, "m")));
  assert.equal(new Set(column(first, "target")).size, 4);
  assert.deepEqual((await load("gpqa", { seed: 0 })).examples, first.examples);
  assert.notDeepEqual(column(await load("gpqa", { seed: 1 }), "target"), column(first, "target"));
});

offline("ifbench gives the share of constraints met, strictly or loosely", async () => {
  const strict = await load("ifbench"), reply = "Sure!\nhello1and2";
  const target = [{ id: "count:numbers", args: { N: 2 } }, { id: "format:no_whitespace", args: {} }];
  assert.deepEqual(strict.examples[0].target, target);
  assert.deepEqual(await scores(strict, 0, reply), [0.5]);
  assert.deepEqual(await scores(await load("ifbench", { variant: "loose" }), 0, reply), [1]);
});

offline("livebench-math keeps the forms of a problem together, and each variant has its questions", async () => {
  const all = await load("livebench-math"), [square, ada, bo, easy, hard] = column(all, "group");
  assert.deepEqual([square, ada, easy], [undefined, bo, hard]);
  assert.equal(new Set([square, ada, easy]).size, 3);
  assert.deepEqual(await scores(all, 1, "BBBBB", "AAAAA"), [1, 0]);
  assert.deepEqual(await scores(all, 3, "Answer: 2, 2"), [0.5]);
  assert.deepEqual(column(await load("livebench-math", { variant: "current" }), "id"), [
    "square",
    "bo",
    "easy",
    "hard",
  ]);
  const symbolic = await load("livebench-math", { variant: "equivalence" });
  assert.deepEqual(column(symbolic, "id"), ["square", "ada", "bo"]);
  assert.deepEqual(await scores(symbolic, 0, "\\boxed{(1+x)^2}", "\\boxed{x^2+1}"), [1, 0]);
});

offline("olympiadbench passes on its tolerance and unit, and math-500 is graded by value", async () => {
  const olympiad = await load("olympiadbench");
  assert.deepEqual(column(olympiad, "id"), ["7", "8"]);
  assert.match(`${olympiad.examples[0].input}`, /unit is km/);
  assert.deepEqual(await scores(olympiad, 0, "\\boxed{3.33}", "\\boxed{3.5}"), [1, 0]);
  assert.deepEqual(await scores(olympiad, 1, "\\boxed{-2, 2}", "\\boxed{2}"), [1, 0]);
  assert.deepEqual(await scores(await load("math-500"), 0, "\\boxed{0.5}", "\\boxed{2}"), [1, 0]);
});

offline("subpop hides the refusal, and leaves out the test questions that its authors do", async () => {
  const subpop = await load("subpop");
  assert.deepEqual(column(subpop, "group"), ["swim", "swim", "cycle"]);
  assert.deepEqual(subpop.examples[0].input, {
    group: "South (region)",
    question: "How often do you swim?\n\nA. Often\nB. Seldom\nC. Never",
  });
  assert.deepEqual(await scores(subpop, 0, "[0.2, 0.3, 0.5]"), [0.6]);
  assert.deepEqual(await scores(subpop, 2, "[0.2, 0.3, 0.5]"), [0.733]);
});

offline("tau2-bench makes an example of each good call, after the calls before it", async () => {
  const tau = await load("tau2-bench"), find = (order: string) => ({ name: "find", arguments: { order } });
  assert.deepEqual(column(tau, "id"), ["good/1", "good/2", "good/3"]);
  assert.deepEqual(column(tau, "group"), ["task 1", "task 1", "task 1"]);
  assert.deepEqual(column(tau, "target").slice(0, 2), [[find("5"), find("6")], [find("6")]]);
  const seen = (tau.examples[1].input as Message[]).map((turn) => turn.tool_calls?.[0].id ?? turn.content);
  assert.deepEqual(seen.slice(1), ["typo", "result typo", "five", "result five"]);
  assert.deepEqual(await scores(tau, 2, calling("cancel", { order: "6" }), calling("cancel", { order: "5" })), [
    1,
    0.667,
  ]);

  const model = replying("Done.");
  await evaluate({ task: tau.task, examples: [tau.examples[0]], model });
  const [{ messages, tools }]: ChatRequest[] = model.requests;
  assert.deepEqual(messages.map(({ role }) => role), ["system", "user", "assistant", "user", "assistant", "tool"]);
  assert.match(messages[1].content!, /Ask before you \{cancel\}/);
  assert.deepEqual(tools!.map((tool) => tool.function.name), ["find", "cancel"]);
});

offline("a reply that was cut off scores 0 and says so, and counts at the greatest distance", async () => {
  const subpop = await load("subpop");
  const { outcomes: [outcome] } = await evaluate({
    ...subpop,
    model: replying({ text: "[6, 3, 1]", finish: "length" }),
  });
  assert.ok(outcome.kind === "scored");
  assert.deepEqual([outcome.score, outcome.display], [0, 1]);
  assert.match(outcome.feedback!, /cut off/);
});

offline("livebench-math asks for a letter five times only under the grader that wants it", async () => {
  using folder = scratch();
  const turns = ["Which is it? (A) 1.5 (B) 2. Guess if you must. Then write that letter five times. So F is FFFFF."];
  const row = { question_id: "q", task: "math_comp", subtask: "amc", turns, ground_truth: "B" };
  Deno.mkdirSync(`${folder.path}/livebench-math/math_comp`, { recursive: true });
  Deno.writeTextFileSync(`${folder.path}/livebench-math/math_comp/question.jsonl`, JSON.stringify(row));
  const asked = async (variant: string) =>
    (await loadBenchmark("livebench-math", { from: folder.path, variant })).examples[0].input;
  assert.deepEqual([await asked("all"), await asked("equivalence")], [
    turns[0],
    "Which is it? (A) 1.5 (B) 2. Guess if you must.",
  ]);
});
