import assert from "node:assert/strict";
import { slotF1 } from "../../../lib/benchmarks/graders/slots.ts";

const metric = slotF1();

async function grade(reply: string, target: object) {
  return await metric.score(reply, { id: "1", input: "", target });
}

Deno.test("a slot is right whatever its case and spacing, and an empty or absent one is null", async () => {
  const target = { date: "next Friday", people: "7", time: null, first_name: null };
  const { score, feedback } = await grade('```json\n{"date": "Next  friday", "people": 7, "time": ""}\n```', target);
  assert.deepEqual([score, feedback], [1, "Right."]);
});

Deno.test("a wrong value is both needless and missed, and the feedback names each fault", async () => {
  const target = { date: "Friday", time: "7", people: null, first_name: "Ada" };
  assert.deepEqual(await grade('{"date": "Friday", "time": "8", "people": "2"}', target), {
    score: 1 / 3,
    counts: { hits: 1, wrong: 2, missed: 2 },
    feedback: 'time should be "7", not "8". people should be null, not "2". first_name should be "Ada", not null.',
  });
});

Deno.test("a row with no slots is right only in a JSON object that fills none", async () => {
  const replies = ['{"date": null}', '{"date": "today"}', "There are none.", "[]", ""];
  const grades = await Promise.all(replies.map((reply) => grade(reply, { date: null })));
  assert.deepEqual(grades.map(({ score }) => score), [1, 0, 0, 0, 0]);
});

Deno.test("a set of rows scores the F1 of their pooled counts", async () => {
  const grades = [await grade('{"date": "Friday"}', { date: "Friday" }), await grade("{}", { date: "May", time: "7" })];
  assert.equal(metric.aggregate!(grades), 0.5);
});
