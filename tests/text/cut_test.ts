import assert from "node:assert/strict";
import * as fc from "fast-check";
import { endsOf, shortened } from "../../lib/text/cut.ts";

const CHARACTERS = ["a", "👨‍👩‍👧‍👦", "👍🏽", "🇮🇱", "e\u0301", "שָׁ", "😀"];

Deno.test("a text is cut between its characters, however many code units each has", () => {
  const letters = fc.array(fc.constantFrom(...CHARACTERS), { minLength: 30, maxLength: 60 });
  fc.assert(
    fc.property(letters, fc.integer({ min: 1, max: 14 }), (letters, most) => {
      const text = letters.join("");
      const starts = [...letters.keys()].map((i) => letters.slice(0, i).join(""));
      const [start, end] = endsOf(text, most, most);
      assert.equal(start, starts.findLast(({ length }) => length <= most));
      assert.equal(shortened(text, most), `${start}…`);
      assert.ok(text.endsWith(end) && starts.includes(text.slice(0, -end.length)));
      assert.equal(shortened(text, text.length), text);
    }),
    { seed: 1 },
  );
});
