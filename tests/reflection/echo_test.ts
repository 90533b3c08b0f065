import assert from "node:assert/strict";
import { readDiagnosed } from "../../lib/optimizers/flare/reply.ts";
import { applyEditBlock, EDIT_FORM } from "../../lib/reflection/edits.ts";
import { addedRules } from "../../lib/reflection/templates.ts";

const brief = { prompt: "Be brief. Start a new passage.", placeholders: [] };
const edit = (block: string) => applyEditBlock(brief, block);

Deno.test("an edit that only repeats the form changes nothing, and the other edits are made", () => {
  assert.deepEqual(edit(EDIT_FORM), {
    prompt: brief.prompt,
    refused: ["1 (ADD)", "2 (REPLACE)", "4 (DELETE)"].map((name) => `Edit ${name}: It only repeats the form.`),
  });
  assert.deepEqual(edit("ADD: a new passage\nREPLACE: brief\nWITH: kind"), {
    prompt: "Be kind. Start a new passage.",
    refused: ["Edit 1 (ADD): It only repeats the form."],
  });
  assert.deepEqual(edit("REPLACE: Be brief.\nWITH: the words to stand in their place"), {
    prompt: brief.prompt,
    refused: ["Edit 1 (REPLACE): Its WITH only repeats the form."],
  });
});

Deno.test("the form's words are dropped from before a passage, and kept where they are part of one", () => {
  for (const echo of ["a new passage\n\n", "A new passage: ", "a new passage.\r\n"]) {
    assert.equal(edit(`ADD: ${echo}Sign off.`).prompt, `${brief.prompt}\nSign off.`);
  }
  assert.equal(edit("ADD: A new passage needs a title.").prompt, `${brief.prompt}\nA new passage needs a title.`);
  assert.equal(edit("REPLACE: a new passage\nWITH: afresh").prompt, "Be brief. Start afresh.");
});

Deno.test("the rules of the worked exchange are not added to a prompt", () => {
  const worked = addedRules.messages(brief, [])[1].content!.replaceAll("`", "");
  assert.equal(addedRules.apply(brief, `${worked}- Be kind.`), `${brief.prompt}\n- Be kind.`);
});

Deno.test("FLARE's form is not taken for a part of the prompt", () => {
  const read = (block: string) => readDiagnosed({ text: "```\n" + block + "\n```", finish: "stop" });
  assert.deepEqual(read("The complete new instruction, in at most 60 words:\nBe kind."), { prompt: "Be kind." });
  assert.deepEqual(read("the complete new instruction"), { failure: "The reply only repeats the form." });
});
