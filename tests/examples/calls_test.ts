// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { expectedCalls, readExamples, split } from "reflectory";
import { inputText } from "../../lib/examples/example.ts";
import { scratch } from "../support/scripted.ts";

const call = (id: string, name: string, args: object = {}) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});
const messages: any[] = [
  { role: "system", content: "An old prompt." },
  { role: "user", content: "Is B-12 ready?" },
  {
    role: "assistant",
    content: "Let me look.",
    tool_calls: [call("a", "find", { frame: "B-12" }), call("b", "hours")],
  },
  { role: "tool", tool_call_id: "b", content: "9 to 5" },
  { role: "tool", tool_call_id: "a", content: "ready" },
  { role: "assistant", content: "It is." },
  { role: "user", content: "Hold it." },
  { role: "assistant", tool_calls: [call("a", "hold", { days: 2 })] },
  { role: "tool", tool_call_id: "a", content: "held" },
];
const find = { name: "find", arguments: { frame: "B-12" } }, hours = { name: "hours", arguments: {} };

Deno.test("a conversation gives an example for each call, with the earlier calls and their results", () => {
  const examples = expectedCalls([{ id: "7", input: messages, split: "test" }]);
  assert.deepEqual(examples.map(({ id, group, split, target }) => [id, group, split, target]), [
    ["7/1", "conversation 7", "test", [find, hours]],
    ["7/2", "conversation 7", "test", [hours]],
    ["7/3", "conversation 7", "test", [{ name: "hold", arguments: { days: 2 } }]],
  ]);
  assert.deepEqual(examples[0].input, [messages[1]]);
  assert.deepEqual(inputText(examples[2].input).split("\n"), [
    ...["user: Is B-12 ready?", "assistant: Let me look.", 'find({"frame":"B-12"})', "tool: ready"],
    ...["assistant: hours({})", "tool: 9 to 5", "assistant: It is.", "user: Hold it."],
  ]);
});

Deno.test("a call that is not kept is no target, and stays in the later inputs", () => {
  const examples = expectedCalls([{ id: "7", input: messages }], { keep: (_, result) => result !== "ready" });
  assert.deepEqual([examples.length, examples[0].target], [2, [hours]]);
  assert.match(inputText(examples[0].input), /find\(/);
});

Deno.test("a target's calls come in order, and the calls in its input are only context", () => {
  const examples = expectedCalls([{ id: "7", input: messages, target: [find, call("z", "hours")], group: "Ann" }]);
  assert.deepEqual(examples.map(({ target, group }) => [target, group]), [[[find], "Ann"], [[hours], "Ann"]]);
  assert.match(inputText(examples[1].input), /tool: held\nassistant: find.*\ntool: \(The result was not recorded/);
});

Deno.test("JSON Lines and the JSON in a spreadsheet's cells give the same examples", async () => {
  using folder = scratch();
  const cell = (value: unknown) => `"${JSON.stringify(value).replaceAll('"', '""')}"`;
  const from = async (name: string, text: string, target?: string) => {
    Deno.writeTextFileSync(`${folder.path}/${name}`, text);
    return expectedCalls(await readExamples(`${folder.path}/${name}`, { input: "chat", target }));
  };
  const expected = expectedCalls([{ id: "1", input: messages }]);
  assert.deepEqual(await from("a.jsonl", JSON.stringify({ chat: messages })), expected);
  assert.deepEqual(await from("a.csv", `chat,note\n${cell(messages)},x`), expected);
  const [{ input, target }] = await from("b.csv", `chat,call\nIs B-12 ready?,${cell(find)}`, "call");
  assert.deepEqual([input, target], [[messages[1]], [find]]);
});

Deno.test("every input is one that a server takes, and no conversation is on two sides of a split", () => {
  const turns = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(turns, { minLength: 12, maxLength: 16 }), (shapes) => {
      const examples = expectedCalls(shapes.map((shape, i) => ({
        id: `${i}`,
        input: shape.flatMap((n): any[] => [
          { role: "user", content: `Customer ${i}` },
          { role: "assistant", content: null, tool_calls: Array(n).fill(hours) },
        ]),
      })));
      assert.equal(examples.length, shapes.flat().reduce((a, b) => a + b));
      for (const input of examples.map(({ input }) => input as any[])) {
        const asked = input.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }: any) => id));
        assert.deepEqual(input.flatMap(({ tool_call_id = [] }) => tool_call_id), [...new Set(asked)]);
      }
      const sides = Object.values(split(examples)).map((side) => new Set(side.map(({ id }) => parseInt(id))).size);
      assert.equal(sides[0] + sides[1] + sides[2], shapes.length);
    }),
    { seed: 3, numRuns: 30 },
  );
});

Deno.test("bad conversations and calls are refused, naming the example", () => {
  const broken = { role: "assistant", tool_calls: [{ function: { name: "find", arguments: "{frame" } }] };
  const cases: [any, RegExp][] = [
    [{ input: "Hello" }, /No example has a tool call/],
    [{ input: "Hello", target: "find" }, /target of example 9 must be \{ name, arguments \}/],
    [{ input: '[{"role": "user", ' }, /input of example 9 is not a list of chat messages/],
    [{ input: [messages[1], broken] }, /call in example 9 must be[^]*arguments/],
    [{ input: [messages[0], messages[2]] }, /Example 9 begins with a call/],
  ];
  for (const [example, message] of cases) assert.throws(() => expectedCalls([{ id: "9", ...example }]), message);
});
