import assert from "node:assert/strict";
import { applyEditBlock } from "../../lib/reflection/edits.ts";

const prompt = "Be brief. Costs are in $ (US).\n- Never\n  swear.\n- Be brief.\n- Sign off.";
const edit = (block: string) => applyEditBlock({ prompt, placeholders: [] }, block);

Deno.test("edits add, replace and delete passages, and leave every other byte", () => {
  const cases = [
    ["ADD: Use names.\nAnd dates.", `${prompt}\nUse names.\nAnd dates.`],
    ["REPLACE: in $ (US).\nWITH: in $& too.", prompt.replace("in $ (US).", () => "in $& too.")],
    ['1. DELETE: "Never swear."', prompt.replace("\n- Never\n  swear.", "")],
    ["DELETE: Costs are in $ (US).\n\nDELETE: Sign off.", "Be brief.\n- Never\n  swear.\n- Be brief."],
  ];
  for (const [block, result] of cases) assert.deepEqual(edit(block), { prompt: result, refused: [] });
});

Deno.test("an edit that cannot be made is refused with its reason, and does not spoil the others", () => {
  const block = "DELETE: Be brief.\nDELETE: Be long.\nREPLACE: Sign off.\nADD: Sign off.\nWITH: x\nADD:\nADD: New.";
  assert.deepEqual(edit(block), {
    prompt: `${prompt}\nNew.`,
    refused: [
      "Edit 1 (DELETE): Those words are in the instruction 2 times.",
      "Edit 2 (DELETE): Those words are in the instruction 0 times.",
      "Edit 3 (REPLACE): No WITH follows it.",
      "Edit 4 (ADD): The instruction says that already.",
      "Edit 5 (WITH): No REPLACE comes before it.",
      "Edit 6 (ADD): It is empty.",
    ],
  });
});

Deno.test("a whole prompt is taken as it is, and an addition to a template goes before the input", () => {
  assert.equal(edit("Be brief.\nADD: means plus.").prompt, "Be brief.\nADD: means plus.");
  const template = { prompt: "Route it.\n\nTicket: {text}\nTeam:", placeholders: ["text"] };
  assert.equal(applyEditBlock(template, "ADD: Be sure.").prompt, "Route it.\n\nBe sure.\n\nTicket: {text}\nTeam:");
});
