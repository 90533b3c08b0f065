// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { evaluate, fields } from "reflectory";
import { z } from "zod";
import { replying } from "../support/scripted.ts";

const graded = (reply: unknown, target: unknown, rules = {}): any =>
  fields(rules).score(typeof reply === "string" ? reply : JSON.stringify(reply), { id: "1", input: "", target });

const invoice = { vendor: "Acme Ltd", total: 120.5, paid: false, po: null };

Deno.test("each field has its score, and the feedback names the wrong ones", () => {
  const { score, counts, feedback } = graded({ vendor: "ACME ltd.", total: 120, po: "7", why: "So." }, invoice);
  assert.deepEqual([score, counts], [0.25, { vendor: 1, total: 0, paid: 0, po: 0 }]);
  assert.equal(
    feedback,
    'total should be 120.5, not 120. paid is missing, and should be false. po should be empty, not "7".',
  );
  assert.equal(
    graded(
      `Here it is:\n\`\`\`json\n${JSON.stringify({ ...invoice, total: "$120.50" })}\n\`\`\``,
      JSON.stringify(invoice),
    ).score,
    1,
  );
  assert.match(graded("Acme Ltd, 120.50", invoice).feedback, /must be a JSON object/);
  assert.equal(graded({ code: 7, price: "€5" }, { code: "007", price: "$5" }).score, 0);
});

Deno.test("rules give tolerances, weights, order and part credit, down a path", () => {
  const total = (given: number, rule: object) => graded({ total: given }, { total: 100.1 }, { total: rule }).score;
  assert.deepEqual([total(100.11, { within: 0.01 }), total(100.12, { within: 0.01 }), total(101, { relative: 0.01 })], [
    1,
    0,
    1,
  ]);
  assert.equal(graded({ a: 1, b: 0, c: 0 }, { a: 1, b: 1, c: 1 }, { a: { weight: 3 }, c: { weight: 0 } }).score, 0.75);
  assert.equal(graded({ a: "red car" }, { a: "blue car" }, { a: { overlap: true } }).score, 0.5);
  assert.equal(graded({ a: 1, po: "7" }, { a: 1 }, { po: {} }).score, 0.5);
  const items = [{ name: "nut", price: 1 }, { name: "bolt", price: 2 }];
  const reply = { items: [{ name: "bolt", price: 2.004 }, { name: "nut", price: 1 }] };
  assert.deepEqual(
    [{}, { "items.price": { within: 0.01 } }, { items: { ordered: true } }].map((rules) =>
      graded(reply, { items }, rules).score
    ),
    [0.75, 1, 0],
  );
  assert.match(graded(reply, { items }).feedback, /^items.price should be 2, not 2.004/);
  assert.deepEqual(graded({ tags: ["a", "a", "x"] }, { tags: ["a", "b"] }).score, 0.4);
  assert.equal(
    graded({ at: [1.5, 0.6] }, { at: [1, 2] }, { at: { within: 0.6 } }).score,
    1,
    "the first fit is not the best",
  );
});

Deno.test("any object scores 1 against itself with its lists reversed, and from 0 to 1 against another", () => {
  const reversed = (value: any): any =>
    JSON.parse(JSON.stringify(value), (_, part) => Array.isArray(part) ? part.reverse() : part);
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));
  fc.assert(
    fc.property(object, object, (one, other) => {
      assert.equal(graded(reversed(one), one).score, 1);
      const { score } = graded(other, one);
      assert.ok(score >= 0 && score <= 1);
    }),
    { seed: 1 },
  );
});

Deno.test("a misspelt rule and a target that is no object are refused", () => {
  assert.throws(() => fields({ total: { witin: 1 } as never }), /Did you mean 'within'/);
  assert.throws(() => graded({}, "billing"), /must be a JSON object, or several columns/);
});

Deno.test("a zod schema is sent as a JSON schema", async () => {
  const model = replying('{"total": 3}'), examples = [{ id: "1", input: "x", target: { total: 3 } }];
  const run = (schema: z.ZodType) =>
    evaluate({ task: { prompt: "Extract.", schema, metric: fields() }, examples, model });
  assert.equal((await run(z.object({ total: z.number().transform(Math.round) }))).score, 1);
  const schema = {
    type: "object",
    properties: { total: { type: "number" } },
    required: ["total"],
    additionalProperties: false,
  };
  assert.deepEqual(model.requests[0].format, { schema });
  await assert.rejects(run(z.object({ day: z.date() })), /Cannot make a JSON schema of it. Date[^]*at schema/);
});
