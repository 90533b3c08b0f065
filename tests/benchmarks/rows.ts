/** A few rows of our own in each benchmark's published layout, by the end of the address that has them. */

const parquet = (name: string) => Deno.readFileSync(new URL(`../fixtures/benchmarks/${name}.parquet`, import.meta.url));
const lines = (...rows: unknown[]) => rows.map((row) => JSON.stringify(row)).join("\n");
const json = JSON.stringify;
const latin1 = (text: string) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

const survey = (qkey: string, ordinal: number[], group = "South") => ({
  ...{ qkey, attribute: "CREGION", group, question: `How often do you ${qkey}?` },
  ...{ options: ["Often", "Seldom", "Never", "Refused"], responses: [0.6, 0.3, 0.1], ordinal },
});

const tool = (name: string, argument: string) => ({
  type: "function",
  function: { name, parameters: { type: "object", properties: { [argument]: { type: "string" } } } },
});
const calling = (...calls: [id: string, name: string, args: object][]) => [
  { role: "assistant", content: null, tool_calls: calls.map(([id, name, args]) => ({ id, name, arguments: args })) },
  ...calls.map(([id]) => ({ role: "tool", id, content: `result ${id}`, error: id === "typo" })),
];
const conversation = (id: string, reward: number) => ({
  ...{ id, task_id: 1, reward_info: { reward } },
  messages: [
    { role: "assistant", content: "Hello." },
    { role: "user", content: "Cancel whichever of orders 5 and 6 is the bell." },
    ...calling(["typo", "find", { order: "55" }]),
    ...calling(["five", "find", { order: "5" }], ["six", "find", { order: "6" }]),
    { role: "assistant", content: "It is 6. Shall I?", tool_calls: null },
    { role: "user", content: "Yes." },
    ...calling(["end", "cancel", { order: "6" }]),
  ],
});

const fermi = (question: string, answer: string) => ({
  question,
  answer,
  context: "CONTEXT:=F1: A sack holds 25 kg=F2: A cart = 40 sacks",
});

const slot = (slot: string, valueSpan: object) => ({ slot, valueSpan });

export const served: Record<string, string | Uint8Array<ArrayBuffer>> = {
  "hotpot_qa/resolve/main/distractor/validation-00000-of-00001.parquet": parquet("hotpotqa"),
  "hotpot_qa/resolve/main/distractor/train-00000-of-00002.parquet": parquet("hotpotqa-train"),
  "boolq/resolve/main/data/validation-00000-of-00001.parquet": parquet("boolq"),
  "livebench/math/resolve/main/data/test-00000-of-00001.parquet": parquet("livebench-math"),
  "OE_TO_maths_en_COMP.parquet": parquet("olympiadbench"),
  "hle/resolve/main/data/test-00000-of-00001.parquet": parquet("hle"),
  "rc.web/validation-00000-of-00003.parquet": parquet("triviaqa"),
  "dev/validation-00000-of-00007.parquet": parquet("natural-questions"),
  "2WikiMultihopQA/resolve/main/dev.json": json([{
    ...{ _id: "older", question: "Is Orn older than Pell?", answer: "yes", supporting_facts: [["Orn", 1]] },
    context: [["Orn", ["Orn is a town.", "It dates from 1100."]], ["Orn", ["Orn is a fish."]]],
  }]),
  "dev-v2.0.json": json({
    data: [{
      paragraphs: [{
        context: "Orn Mill grinds dark rye.",
        qas: [
          { id: "what", question: "What is ground?", answers: [{ text: "dark rye" }, { text: "rye" }, { text: "." }] },
          { id: "who", question: "Who owns it?", answers: [], plausible_answers: [{ text: "Orn" }] },
        ],
      }],
    }],
  }),
  "ori_pqal.json": json({
    20: { QUESTION: "Does tea help?", CONTEXTS: ["We gave tea.", "Few slept."], final_decision: "maybe" },
    10: { QUESTION: "Does rest help?", CONTEXTS: ["All healed."], LONG_ANSWER: "It helps.", final_decision: "yes" },
  }),
  "test_ground_truth.json": json({ 20: "maybe" }),
  "musique_ans_v1.0_dev.jsonl": lines(...["Who built Orn Mill?", "Who made Orn Mill?"].map((question) => ({
    ...{ id: "2hop", question, answer: "Ada Venn", answer_aliases: ["Venn"] },
    paragraphs: [{ title: "Orn Mill", paragraph_text: "Ada Venn\u2028built it." }],
  }))),
  "triviaqa/test.jsonl": lines({ id: "song", question: '"Who sang ""Rye""?"', golden_answers: ["Jo-Ann Orr"] }),
  "NQ-open.dev.jsonl": lines({ question: "who built orn mill", answer: ["Ada Venn", "Venn"] }) + "\n\n",
  "msmarco-qa/dev.jsonl": lines(...[["It grinds rye."], ["No Answer Present."]].map((golden_answers) => ({
    ...{ question: "orn mill product", golden_answers },
    metadata: { passages: { passage_text: ["Orn grinds rye.", "Mills are old."] } },
  }))),
  "train_realfp.json": json([fermi("What does a cart carry?", "1e+3 kg"), fermi("What is lost?", "-4")]),
  "val_realfp.json": json([fermi("How many sacks on two carts?", "80")]),
  "test_realfp.json": json([fermi("What share of a cart is a sack?", "2.50E-02")]),
  "phrases_no_exclude_test.jsonl": lines({
    question: "A sailor has bleeding gums. What does he lack?",
    options: { B: "Vitamin C", A: "Iron", C: "Salt", D: "Water" },
    answer_idx: "B",
  }),
  "gpqa_main.csv": "Writer,Question,Correct Answer,Incorrect Answer 1,Incorrect Answer 2,Incorrect Answer 3\n" +
    Array.from({ length: 40 }, (_, n) => `me,"Add one,\nto ${n}",is ${n + 1},is -1,is -2,is -3\n`).join(""),
  "emotions.txt": "anger\njoy\nneutral",
  "data/train.tsv": 'Fine.\t2\tt1\n"A ""great"" day, again"\t0,1\tt2\nThanks!\t1\tt3\n',
  "data/dev.tsv": "Oh no.\t0\td1\n",
  "data/test.tsv": "thanks!\t1\te1\n",
  "raw/TREC.train": latin1("HUM:ind Who runs the café at Orn ?\nNUM:date When was Orn Mill built ?\n"),
  "raw/TREC.test": "LOC:city Where is Pell : north or south ?\n",
  "raw/subj.objective": "a miller returns to orn . \n",
  "raw/subj.subjective": latin1("a cliché \x85 and a dull one . \n\nlovely . \n"),
  "stsa.fine.train": "0 a dreary mill .\n3 2 good hours .\n",
  "stsa.fine.dev": "2 it is a film .\n",
  "stsa.fine.test": "4 a crème of a film .\n",
  "domains.json": json({ banking: ["balance", "transfer"], travel: ["book_flight"] }),
  "data_small.json": json({
    train: [["fly me to orn", "book_flight"], ["what is left in savings", "balance"]],
    val: [["send ada ten pounds", "transfer"]],
    test: [["am i in the red", "balance"]],
    oos_test: [["is rye a grass", "oos"]],
  }),
  "restaurant8k/train_1.json": json([
    { userInput: { text: "7" }, context: { requestedSlots: ["time"] }, labels: [slot("time", { endIndex: 1 })] },
    { userInput: { text: "Do you bake rye?" } },
  ]),
  "restaurant8k/test.json": json([
    { userInput: { text: "7" }, context: { requestedSlots: ["people"] }, labels: [slot("people", { endIndex: 1 })] },
    {
      userInput: { text: "For Ada on Friday" },
      labels: [slot("first_name", { startIndex: 4, endIndex: 7 }), slot("date", { startIndex: 11, endIndex: 17 })],
    },
  ]),
  "IFBench_test.jsonl": lines({
    ...{ key: "0", prompt: "Say hello with two numbers and no spaces." },
    instruction_id_list: ["count:numbers", "format:no_whitespace"],
    kwargs: [{ N: 2, keyword: null }, { N: null, keyword: null }],
  }),
  "MATH-500/resolve/main/test.jsonl": lines({ unique_id: "half", problem: "Halve 1.", answer: "\\frac{1}{2}" }),
  "subpop_train.jsonl": lines(survey("swim", [1, 1, 1]), survey("swim", [1, 1, 1], "Northeast")),
  "subpop_eval.jsonl": lines(survey("cycle", [1, 2, -1]), survey("attend", [1, 2, 3]), survey("sing", [1, 1, 1])),
  "_retail_default_gpt-4.1-2025-04-14_4trials.json": json({
    info: { environment_info: { policy: "Ask before you {cancel}." } },
    simulations: [conversation("good", 1), conversation("bad", 0)],
  }),
  "train_sft-v1-small.jsonl": lines(
    { tools: [tool("find", "flight")] },
    { tools: [tool("find", "order"), tool("cancel", "order")] },
  ),
};
