import assert from "node:assert/strict";
import type { Score, ScoringContext } from "../../lib/metrics/metric.ts";
import { toolCall } from "../../lib/metrics/tools.ts";
import type { Tool } from "../../lib/models/model.ts";

const parameters = {
  type: "object",
  $defs: { Part: { type: "object", properties: { sku: { type: "string" }, count: { type: "integer" } } } },
  properties: { part: { $ref: "#/$defs/Part" }, note: { type: "string" } },
  required: ["part"],
};
const tools: Tool[] = [
  { type: "function", function: { name: "order", parameters } },
  { type: "function", function: { name: "hours" } },
];
const order = { name: "order", arguments: { part: { sku: "bell", count: 2 }, note: "By Friday" } };
const right = JSON.stringify(order.arguments);

function graded(calls: [string, string][], target: unknown = order, freeText?: string[]): Score {
  const toolCalls = calls.map(([name, args]) => ({ id: "", type: "function", function: { name, arguments: args } }));
  return toolCall({ tools, freeText }).score(
    "",
    { id: "1", input: "?", target },
    { toolCalls } as unknown as ScoringContext,
  ) as Score;
}

Deno.test("the right call scores 1, whatever the order of its keys", () => {
  const { score, feedback } = graded([[
    "order",
    '{"note": "By Friday", "part": {"count": 2.0, "sku": "bell"}, "x": null}',
  ]]);
  assert.deepEqual([score, feedback], [1, "Right."]);
  assert.equal(graded([["hours", ""]], [order, { name: "hours", arguments: {} }]).score, 1);
});

Deno.test("each kind of fault has its own feedback, and costs its own part", () => {
  const faults: [[string, string][], number[], RegExp][] = [
    [[], [0, 0, 0], /^The reply called no tool/],
    [[["hours", "{}"]], [0, 0, 1], /^Wrong tool: the reply called hours\. The right call/],
    [[["buy", right]], [0, 0, 0], /^Wrong tool: there is none called buy/],
    [[["order", '{"part": ']], [1, 0, 0], /^Broken JSON/],
    [[["order", "[]"]], [1, 0, 0], /^Broken JSON/],
    [[["order", right.replace("bell", "horn")]], [1, 0.5, 1], /^Wrong argument: part was .*horn.*\}\. The right call/],
    [[["order", right.replace("2", '"2"')]], [1, 0.5, 0], /schema at "part\.count"/],
    [[["order", '{"note": "By Friday"}']], [1, 0.5, 0], /^Missing argument: part/],
    [[["order", right.replace("{", '{"a": 1, "b": 2, ')]], [1, 0.5, 1], /^Needless argument: a\. Needless argument: b/],
    [[["hours", "{}"], ["order", right]], [0, 0, 1], /^Wrong tool/],
  ];
  for (const [calls, [accuracy, intent, adherence], message] of faults) {
    const { score, counts, feedback } = graded(calls);
    assert.deepEqual([score, counts], [(accuracy + intent + adherence) / 3, { accuracy, intent, adherence }], feedback);
    assert.match(feedback!, message);
    assert.ok(feedback!.endsWith(`The right call is order(${right}).`));
  }
});

Deno.test("free text may be worded in any way, but not left blank", () => {
  const noted = (note: string, free?: string[]) => graded([["order", right.replace("By Friday", note)]], order, free);
  assert.deepEqual([noted("Soon"), noted("Soon", ["note"]), noted(" ", ["note"])].map((s) => s.counts!.intent), [
    0.5,
    1,
    0.5,
  ]);
});

Deno.test("bad tools and targets are errors", () => {
  assert.throws(() => toolCall({ tools: [] }), /needs the task's 'tools'/);
  const broken: Tool = { type: "function", function: { name: "odd", parameters: { $ref: "#/$defs/Absent" } } };
  assert.throws(() => toolCall({ tools: [broken] }), /schema of the tool odd/);
  assert.throws(() => graded([], "order"), /must be \{ name, arguments \}/);
  assert.throws(() => graded([], { name: "buy", arguments: {} }), /expects buy, which is not among the tools/);
});
