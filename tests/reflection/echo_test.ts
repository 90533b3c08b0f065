import assert from "node:assert/strict";
import { rewriteQuestion } from "reflectory";
import { readDiagnosed } from "../../lib/optimizers/flare/reply.ts";
import { applyEdits } from "../../lib/optimizers/gtbp/claims.ts";
import { applyEditBlock, EDIT_FORM } from "../../lib/reflection/edits.ts";
import { addedRules } from "../../lib/reflection/templates.ts";
import { mills, quiz, staff, toyRewriting } from "../support/rewriting.ts";
import { scratch, type Script, scripted } from "../support/scripted.ts";
import { chain, diamond, questionOf, reasoner, withFault, worldRun } from "../support/world.ts";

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

Deno.test("GTBP does not put its form's ellipsis in the place of a claim", () => {
  const allowance = { budget: 3, revisions: 2, add: true }, claims = { ...brief, prompt: "Be brief.\nBe kind." };
  const revisions = [{ claim: 1, text: "…" }, { claim: 2, text: "… and sign off." }];
  assert.deepEqual(applyEdits(claims, { revisions, addition: " ... " }, allowance), {
    prompt: "Be brief.\n… and sign off.",
    made: 1,
    refused: ["Claim 1: It only repeats the form.", "The new claim: It only repeats the form."],
  });
});

/** A reflector that gives this reply to one kind of GTBP's questions. */
function replying(kind: string, reply: unknown) {
  const script: Script = (request) => questionOf(request) === kind ? JSON.stringify(reply) : reasoner(request);
  return { reflector: scripted(script, { identity: { reflector: true } }) };
}

Deno.test("GTBP keeps the user's prompts if its first claims only repeat the form", async () => {
  using folder = scratch();
  const run = await worldRun(folder.path, chain, "abc", { start: "data" }, replying("start", { claims: ["…"] }));
  const { reflections } = await run.step();
  assert.deepEqual(reflections[0].refused, ["Claim 1: It only repeats the form."]);
  assert.deepEqual(run.best.prompts, run.candidates[0].prompts);
});

Deno.test("GTBP does not take its form's ellipsis for a target", async () => {
  const nodes = withFault(withFault(diamond, "a"), "b");
  for (const [kind, reply] of [["invert", { left: "…", right: "…" }], ["merge", { target: "…" }]] as const) {
    using folder = scratch();
    const step = await (await worldRun(folder.path, nodes, "abcde", {}, replying(kind, reply))).step();
    assert.ok(!Object.values(step.targets!).flatMap(Object.values).includes("…"), kind);
    assert.ok(step.reflections.some(({ purpose, failure }) => purpose === "target" && failure), kind);
  }
});

Deno.test("a question whose rewrite only repeats the form comes back as it was", async () => {
  const model = scripted((request) => staff(request, { Rewrite: () => ({ question: "The new question" }) }));
  const { question, fate, failure } = await rewriteQuestion("Why?", ["Mill 4 is old."], { model, judge: false });
  assert.deepEqual([question, fate], ["Why?", "failed"]);
  assert.match(failure!, /It only repeats the form/);
});

Deno.test("the form's words are not taken for an answer-free context", async () => {
  using folder = scratch();
  const script: Script = (request) =>
    staff(request, { Edit: () => JSON.stringify(request).includes("Mill 1 ") && { passage: "the edited passage" } });
  const datasets = { mills: { task: quiz, examples: mills().slice(0, 3) } };
  const { questions } = await toyRewriting(folder.path, { datasets, rewriter: scripted(script) });
  assert.deepEqual(questions.map(({ fate }) => fate), ["kept", "failed", "kept"]);
});
