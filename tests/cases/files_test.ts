// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { exactMatch, readExamples, split } from "reflectory";
import { casePath, TEAMS } from "../support/cases.ts";
import { scratch } from "../support/scripted.ts";

async function read(source: string | object[], input: any, target?: any, more = {}) {
  const notices: string[] = [], notify = (notice: string) => notices.push(notice);
  const from = typeof source === "string" && !source.startsWith("/") ? casePath(source) : source;
  const examples = await readExamples(from, { input, target, notify, ...more });
  return {
    examples,
    inputs: examples.map((one) => one.input),
    targets: examples.map((one) => one.target),
    said: notices.join("\n"),
  };
}

async function readText(name: string, text: string, input: any, target?: any, more = {}) {
  using folder = scratch();
  Deno.writeTextFileSync(`${folder.path}/${name}`, text);
  return await read(`${folder.path}/${name}`, input, target, more);
}

const asked = (content: string) => [{ role: "user", content }];
const FIRST = asked("ticket 0 about kw0");

Deno.test("a conversation's last assistant turn is its target, and is never part of its input", async () => {
  for (const target of [undefined, "messages[-1].content"]) {
    const { inputs, targets } = await read("finetune.jsonl", "messages", target);
    assert.deepEqual([inputs[0], targets.slice(0, 4)], [FIRST, TEAMS]);
  }
  const conversations = [{ from: "Human", value: "Hi" }, { from: "gpt", value: "Hello" }];
  assert.deepEqual((await read([{ conversations }], "conversations")).examples, [{
    id: "1",
    input: asked("Hi"),
    target: "Hello",
  }]);
  const completion = [{ role: "assistant", content: "Hello" }];
  assert.deepEqual((await read([{ prompt: asked("Hi"), completion }], "prompt", "completion")).targets, ["Hello"]);
});

Deno.test("the prompt replaces an old system message, with a notice, unless each row has its own", async () => {
  const { inputs, said } = await read("evals.jsonl", "input", "ideal");
  assert.deepEqual(inputs[0], FIRST);
  assert.match(said, /replaces .* "Old routing prompt.".*--system-messages keep/);
  assert.equal((await read("evals.jsonl", "input", "ideal", { systemMessages: "keep" })).inputs[0].length, 2);
  const own = await read([..."abcde"].map((content) => ({ chat: [{ role: "system", content }, ...FIRST] })), "chat");
  assert.equal(own.inputs[0].length, 2);
  assert.match(own.said, /5 different system messages.*--system-messages replace/);
});

Deno.test("text parts and the developer role make conversations, and an image is refused by name", async () => {
  const { inputs } = await read("parts.jsonl", "input", "ideal", { systemMessages: "keep" });
  assert.deepEqual(inputs, [FIRST, [{ role: "system", content: "Be brief." }, ...asked("ticket 1 about kw1")]]);
  const pictured = [{ role: "user", content: [{ type: "text", text: "What?" }, { type: "image_url", image_url: {} }] }];
  await assert.rejects(read([{ chat: FIRST }, { chat: pictured }], "chat"), /row 2 has a part of the type "image_url"/);
  assert.equal((await read([{ cast: [{ role: "Hamlet" }] }], "cast")).inputs[0], '[{"role":"Hamlet"}]');
});

Deno.test("a path reads into objects, lists and the JSON in a cell", async () => {
  const { inputs, targets } = await read("nested.jsonl", "inputs.question", "outputs.answer");
  assert.deepEqual([inputs[1], targets[1]], ["ticket 1 about kw1", "shipping"]);
  const rows = [{ "q": [{ text: "a" }, { text: "b" }], "x.y": "flat", "x": { y: "deep" } }];
  const at = async (path: string) => (await read(rows, "x.y", path)).targets[0];
  assert.deepEqual(await Promise.all(["q[0].text", "q.1.text", "q[-1].text", "q[*].text", "q.text"].map(at)), [
    "a",
    "b",
    "b",
    ["a", "b"],
    ["a", "b"],
  ]);
  assert.equal((await read(rows, "x.y")).inputs[0], "flat");
  assert.deepEqual((await read(rows, "q[0].text", ["q[1].text", "x.y"])).targets, [{ "text": "b", "x.y": "flat" }]);
  assert.equal((await read("json_cells.csv", "text", "expected.team")).targets[2], "accounts");
  await assert.rejects(
    read("nested.jsonl", "inputs.query"),
    /no row has anything at "inputs.query".*holds {"question"/,
  );
});

Deno.test("JSON in a cell is compared, and sent, as JSON", async () => {
  const [example] = (await read("json_cells.csv", "text", "expected")).examples;
  assert.equal((await exactMatch().score('{"urgent":false,"team":"billing"}', example)).score, 1);
  const { inputs, targets } = await read("chat_cells.csv", "input", "expected_output");
  assert.deepEqual([inputs[0], targets[0]], [FIRST, "billing"]);
  assert.equal(
    typeof (await read("chat_cells.csv", "input", "expected_output", { cells: "plain" })).inputs[0],
    "string",
  );
});

Deno.test("promptfoo's plain assertions are honoured, and the others are refused by name", async () => {
  const scoresOf = (example: any, replies: string[]) =>
    replies.map((reply) => (exactMatch().score(reply, example) as any).score);
  const { examples, said } = await read("assertions.csv", "text", "__expected");
  assert.deepEqual(scoresOf(examples[0], ["It is for Billing.", "icontains:shipping"]), [1, 0]);
  assert.match(said, /assertions.*--cells plain/);
  const cases = [
    ["contains: Paris", "In Paris.", "in paris"],
    ["not-icontains:sorry", "Yes", "SORRY"],
    ["contains-any:a,b", "b", "c"],
    ["icontains-all:a, b", "B A", "a"],
    ["starts-with:Dear", "Dear Al", "Oh Dear"],
    ["regex:^\\d+$", "42", "4 2"],
    ["is-json", '{"a":1}', "a"],
    ["is-json", "12", "1, 2"],
    ["contains-json", 'So {"a":1}.', "{a}"],
    ["Note: plain", "Note: plain", "plain"],
  ];
  const all = (await read(cases.map(([cell], text) => ({ text, __expected: cell })), "text", "__expected")).examples;
  cases.forEach(([cell, ...replies], i) => assert.deepEqual(scoresOf(all[i], replies), [1, 0], cell));
  const two = [{ text: "x", __expected1: "contains:a", __expected2: "contains:b" }, { text: "y", __expected1: "a" }];
  assert.deepEqual(scoresOf((await read(two, "text", ["__expected1", "__expected2"])).examples[0], ["ab", "a"]), [
    1,
    0,
  ]);
  const listed = [{ vars: { text: "x" }, assert: [{ type: "icontains", value: "a" }] }];
  assert.deepEqual(scoresOf((await read(listed, "vars.text", "assert")).examples[0], ["A", "b"]), [1, 0]);
  for (const type of ["llm-rubric", "javascript", "similar", "not-levenshtein"]) {
    const rows = [{ text: "x", __expected: "a" }, { text: "y", __expected: `${type}(0.8): so` }];
    await assert.rejects(read(rows, "text", "__expected"), RegExp(`row 2 has the assertion "${type}"`));
  }
  await assert.rejects(
    read([{ text: "x", __expected: "regex:(" }], "text", "__expected"),
    /row 1 has a pattern that is not valid/,
  );
});

Deno.test("the reply 1 matches the label 1.0", async () => {
  const { examples } = await read("float_labels.csv", "text", "label");
  assert.deepEqual(examples.slice(0, 2).map((one) => (exactMatch().score("1", one) as any).score), [0, 1]);
});

Deno.test("stray quotes in a TSV file swallow no row, and a cell that is quoted stays whole", async () => {
  const { inputs, said } = await read("unquoted.tsv", "text", "team");
  assert.deepEqual([inputs.length, inputs[0], inputs[3]], [5, '"Never again, he said', 'my monitor is 27"']);
  assert.match(said, /--quotes yes/);
  assert.equal((await read("unquoted.tsv", "text", "team", { quotes: true })).inputs.length, 2);
  assert.deepEqual((await readText("a.tsv", 'text\tteam\n"one\n\ttwo"\ta\n', "text", "team")).inputs, ["one\n\ttwo"]);
  assert.deepEqual(
    (await readText("a.csv", 'text,team\n"one,a\ntwo",b\n', "text", "team", { quotes: false })).targets,
    ["a", "b"],
  );
});

Deno.test("a workbook is read as it shows", async () => {
  assert.notEqual((await read("hidden.xlsx", "text", "team")).inputs[0], "stale");
  assert.deepEqual((await read("hidden.xlsx", "text", "team", { sheet: "Old" })).inputs, ["stale"]);
  await assert.rejects(
    read("hidden.xlsx", "text", "team", { sheet: "New" }),
    /no sheet "New". Its sheets are "Old", "Current"/,
  );
  const shown = ["3", "15%", "02134", "0.30", "2024-03-04", "2024-03-04 9:30:00", "9:30:00", "TRUE"];
  assert.deepEqual((await read("types.xlsx", "text", "team")).targets, shown);
  assert.deepEqual((await read("types.xlsx", "text", "team", { cells: "plain" })).targets.slice(1, 3), [
    "0.15",
    "2134",
  ]);
});

Deno.test("Parquet gives its class names, and a 32-bit float its own digits", async () => {
  await assert.rejects(read("classlabel.parquet", "text", "team"), /has nothing in "team"/);
  const [names, numbers] = await Promise.all(
    [{ blankTargets: "keep" }, { cells: "plain" }].map((more) => read("classlabel.parquet", "text", "team", more)),
  );
  assert.deepEqual(names.targets, numbers.targets.map((number: any) => TEAMS[number] ?? ""));
  assert.ok(numbers.targets.includes("-1") && names.targets.includes("shipping"));
  assert.ok((await read("float32.parquet", "text", "team")).targets.includes("3.8"));
});

Deno.test("several target columns give an object, with its types", async () => {
  const names = ["n", "zip", "ok", "tags"],
    wanted = [{ n: 100, zip: "02134", ok: true, tags: ["a"] }, { n: 2.5, zip: "10001", ok: false, tags: [] }];
  const csv = 'text,n,zip,ok,tags\nx,100,02134,TRUE,"[""a""]"\ny,2.50,10001,false,[]\n';
  assert.deepEqual((await readText("a.csv", csv, "text", names)).targets, wanted);
  assert.deepEqual((await read(wanted.map((row) => ({ ...row, text: "x" })), "text", names)).targets, wanted);
  assert.deepEqual((await read([{ text: "x", a: "100", b: 100 }], "text", ["a", "b"])).targets, [{ a: "100", b: 100 }]);
});

Deno.test("a column of numbers is read in any plain spelling, and else is text, with a notice", async () => {
  const column = (...cells: string[]) =>
    readText("a.csv", `text;a;n\n${cells.map((cell) => `x;y;${cell}\n`).join("")}`, "text", ["a", "n"]);
  assert.deepEqual((await column("1.25E+01", "１２", "−3")).targets.map(({ n }: any) => n), [12.5, 12, -3]);
  assert.match((await column("12,5", "3")).said, /"n" is read as text, since "12,5"/);
  assert.match((await column("1", "2", "n/a")).said, /since "n\/a"/);
});

Deno.test("a split by label gives training every label, and each part its share", async () => {
  const labelsIn = (part: readonly any[]) => new Set(part.map(({ target }) => target)).size;
  const [many, rare] = [
    (await read("many.csv", "text", "label")).examples,
    (await read("rare.csv", "text", "label")).examples,
  ];
  assert.ok(labelsIn(split(many).train) < 41);
  for (let seed = 0; seed < 10; seed++) {
    const parts = Object.values(split(many, { seed, stratify: true, nearDuplicates: true }));
    assert.deepEqual(parts.map((part) => [part.length, labelsIn(part)]), [[100, 41], [150, 41], [150, 41]]);
    const frauds = Object.values(split(rare, { seed, stratify: true })).map((part) =>
      part.filter(({ target }) => target === "fraud").length
    );
    assert.ok([5, 7.5, 7.5].every((share, i) => Math.abs(frauds[i] - share) <= 1.5), `${frauds}`);
    assert.ok(labelsIn(parts[1].slice(0, 20)) > 10, "a part is not sorted by label");
  }
});

Deno.test("a split by label keeps its sizes, groups and marks, and repeats no example", () => {
  const row = fc.record({ label: fc.nat(5), group: fc.nat(200), marked: fc.nat(9) });
  fc.assert(
    fc.property(fc.array(row, { minLength: 40, maxLength: 90 }), fc.boolean(), (rows, isSample) => {
      const examples = rows.map(({ label, group, marked }, i) => ({
        id: `${i}`,
        input: `row ${i}`,
        target: `${label}`,
        ...marked === 0 && i < 5 ? { split: "test" as const } : { group: `${group}${i >> 1}` },
      }));
      const data = split(examples, { stratify: true, sizes: isSample ? [10, 10, 10] : undefined }),
        used = Object.values(data).flat();
      assert.equal(new Set(used).size, used.length);
      if (isSample) assert.ok(Object.values(data).every(({ length }) => Math.abs(length - 10) <= 3));
      else assert.equal(used.length, examples.length);
      assert.ok([...data.train, ...data.calibration].every((one) => !one.split));
      assert.ok(data.test.every(({ group }) => !group || !data.train.some((one) => one.group === group)));
      assert.ok(
        examples.every(({ target, ...one }) => "split" in one || data.train.some((seen) => seen.target === target)),
      );
    }),
    { seed: 1 },
  );
});
