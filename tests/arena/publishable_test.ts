import assert from "node:assert/strict";
import { publishable } from "./publishable.ts";

Deno.test("a recorded instruction keeps the seed, and no row, target or template, however short", () => {
  const rows = [
    { id: "long", input: "may we have the table by the window tonight" },
    { id: "name", input: { asked: "first_name, last_name", message: "Ada Venn" } },
    { id: "slot", input: "put it down for Bo Tarr on Friday please", target: { date: "Friday", people: "2" } },
    { id: "word", input: "example" },
  ];
  const seed = "Fill in date, first_name, last_name.";
  const lines = [
    [seed, seed],
    ['For "May we have the table by the window", say no.', 'For "[8 words of example long]", say no.'],
    ["2. Ada Venn is a name, not a date.", "2. [2 words of example name] is a name, not a date."],
    ['{"date": "Friday"}', '{"date": "[1 words of example slot]"}'],
    ["Now write down a much better rule.", "Now [6 words of the peer's template]."],
  ];
  const entry = {
    instruction: lines.map(([given]) => given).join("\n"),
    templates: ["Please write down a much better rule for it."],
  };
  assert.deepEqual(publishable(entry, { prompt: seed }, rows).split("\n"), lines.map(([, recorded]) => recorded));
});
