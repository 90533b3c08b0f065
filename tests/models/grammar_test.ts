import assert from "node:assert/strict";
import { foregone } from "../../lib/models/embedded/grammar.ts";

Deno.test("a reply under a schema ends with its JSON value, and not before", () => {
  const format = { schema: {} }, whole = '{"a": ["}", {"b": "\\"]"}], "c": 12}';
  for (let end = 0; end < whole.length; end++) assert.equal(foregone(whole.slice(0, end), format), undefined);
  assert.equal(foregone(whole, format), whole);
  assert.equal(foregone(`${whole}\n\n`, format), whole);
  assert.deepEqual(["12", "12\n"].map((start) => foregone(start, format)), [undefined, "12"]);
});
