import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sentencesOf, without } from "../../lib/text/sentences.ts";

const texts = (prompt: string) => sentencesOf(prompt).map(({ text }) => text);

Deno.test("prose, lists, abbreviations, quotations, code and other scripts are cut where a reader would", () => {
  const code = "```js\nrun(); // Go. Now.\n\nstop();\n```";
  const cases: [string, string[]][] = [
    ["One. Two!  Three?", ["One.", "Two!", "Three?"]],
    ["Rules:\r\n- First\r\n  2) Second. Third.\r\n\r\n## Last", ["Rules:", "First", "Second.", "Third.", "Last"]],
    ["1. Ask Dr. Lee, e.g. About 3.5 kg. Stop.", ["Ask Dr. Lee, e.g. About 3.5 kg.", "Stop."]],
    ['Call "Wow! So good." joy. Else (i.e. Never. Ever) none.', [
      'Call "Wow! So good." joy.',
      "Else (i.e. Never. Ever) none.",
    ]],
    ["See http://a.example/b?C=1 first. Then go.", ["See http://a.example/b?C=1 first.", "Then go."]],
    [`Use:\n${code}\nDone.`, ["Use:", code, "Done."]],
    ["Open:\n~~~\nA. B.\n", ["Open:", "~~~\nA. B."]],
    ['As JSON:\n{\n  "a": 1,\n  "b": 2\n}\nDone.', ["As JSON:", '{\n  "a": 1,\n  "b": 2\n}', "Done."]],
    ["This line is long enough to have been wrapped\nby an editor. Next.", [
      "This line is long enough to have been wrapped\nby an editor.",
      "Next.",
    ]],
    ["请分类。只回答标签！ Ответь кратко. ما هذا؟ यह सही है। Fin", [
      "请分类。",
      "只回答标签！",
      "Ответь кратко.",
      "ما هذا؟",
      "यह सही है।",
      "Fin",
    ]],
    [" \n\n", []],
  ];
  for (const [prompt, expected] of cases) assert.deepEqual(texts(prompt), expected);
});

Deno.test("a sentence goes with one gap, and an empty line with its marker", () => {
  const prompt = "Aa.  Bb.\n\n- Cc. Dd.\n- Ee.\n\nFf.\n";
  const cases: [number[], string][] = [
    [[0], "Bb.\n\n- Cc. Dd.\n- Ee.\n\nFf.\n"],
    [[1], "Aa.\n\n- Cc. Dd.\n- Ee.\n\nFf.\n"],
    [[2], "Aa.  Bb.\n\n- Dd.\n- Ee.\n\nFf.\n"],
    [[2, 3], "Aa.  Bb.\n\n- Ee.\n\nFf.\n"],
    [[4], "Aa.  Bb.\n\n- Cc. Dd.\n\nFf.\n"],
    [[5], "Aa.  Bb.\n\n- Cc. Dd.\n- Ee.\n"],
    [[0, 1, 2, 3, 4, 5], ""],
  ];
  for (const [places, expected] of cases) assert.equal(without(prompt, places), expected);
});

Deno.test("whatever the text, a sentence's removal takes one stretch of bytes, with no other word in it", () => {
  const pieces = [
    "Go",
    "on",
    ". ",
    "! ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "- ",
    "```",
    '"',
    "(",
    ")",
    "{x}",
    "。",
    "好",
    "😀",
    "\t",
    "\u2028",
    "\u00a0",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }), (parts) => {
      const prompt = parts.join(""),
        sentences = sentencesOf(prompt),
        letters = (text: string) => text.replace(/[\s-]/g, "");
      assert.equal(without(prompt, []), prompt);
      assert.equal(letters(sentences.map(({ text }) => text).join("")), letters(prompt));
      sentences.forEach(({ text, start, end }, i) => {
        assert.ok(text === prompt.slice(start, end) && text === text.trim() && text !== "");
        const rest = without(prompt, [i]), lost = prompt.length - rest.length;
        const at = [...Array(start + 1).keys()].find((at) =>
          at + lost >= end && rest === prompt.slice(0, at) + prompt.slice(at + lost)
        );
        assert.ok(at !== undefined);
        assert.equal(letters(prompt.slice(at, at + lost)), letters(text));
      });
    }),
    { seed: 0, numRuns: 500 },
  );
});
