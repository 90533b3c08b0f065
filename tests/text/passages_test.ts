import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addedPassages, joinChanges, withoutEachChange } from "../../lib/text/passages.ts";

const TEXT = "Be brief. Be kind.\n\n- Never swear.\n- Sign off.";

Deno.test("changes to different passages are joined, and of two to one passage the first stays", () => {
  const versions = [
    TEXT.replace("Be kind.", "Be warm."),
    TEXT.replace("\n- Sign off.", ""),
    `${TEXT.replace("Be kind.", "Be cold.")}\nLost with it.`,
    `${TEXT}\nUse names.`,
    `${TEXT}\nUse names.\nUse dates.`,
  ];
  assert.equal(joinChanges(TEXT, versions), "Be brief. Be warm.\n\n- Never swear.\nUse names.\nUse dates.");
});

Deno.test("each change can be taken back by itself", () => {
  const version = `${TEXT.replace("Be kind.", "Be warm.")}\nUse names.\nUse dates.`;
  assert.deepEqual(withoutEachChange(TEXT, version), [
    `${TEXT}\nUse names.\nUse dates.`,
    version.replace("\nUse names.", ""),
    version.replace("\nUse dates.", ""),
  ]);
  assert.equal(addedPassages(TEXT, version), "Be warm. Use names. Use dates.");
});

Deno.test("joining one version gives that version, whatever the texts", () => {
  const piece = fc.constantFrom("One.", "Two!", " ", "\n", "\n\n", "- ", "```", "e.g.", "三。", "{x}");
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join("").trim());
  fc.assert(fc.property(text, text, (before, after) => joinChanges(before, [after]) === after), { seed: 1 });
});
