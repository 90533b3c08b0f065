import assert from "node:assert/strict";
import { mended } from "../../lib/reflection/escapes.ts";
import { seeded } from "../../lib/statistics/random.ts";

Deno.test("LaTeX and line breaks that a model left unescaped are read as they were meant", () => {
  const latex = String
    .raw`\(\frac{a}{b} \times \beta \neq \sqrt{2}\), \left[\theta\right], \text{if} \underline{x}, 5\%`;
  assert.deepEqual(JSON.parse(mended(`{\n\t"a": "${latex}\nNext\\nequal \\"so\\""\n}`)), {
    a: `${latex}\nNext\nequal "so"`,
  });
});

Deno.test("JSON that was escaped rightly keeps its value", () => {
  const random = seeded("escapes"),
    pieces = ["\\", "\\frac", "\\neq", '"', "\nword", "\tword", "é", "\u0001", "/", " ", "u00"];
  for (let i = 0; i < 500; i++) {
    const value = { text: Array.from({ length: 8 }, () => pieces[Math.floor(random() * pieces.length)]).join("") };
    assert.deepEqual(JSON.parse(mended(JSON.stringify(value))), value);
  }
});
