// Not quick: it runs a real model.
import assert from "node:assert/strict";
import { embedded, loadRun } from "reflectory";
import { loadEngine } from "../../lib/models/embedded/engine.ts";
import { againstTransformers } from "../agreement/converter.ts";
import { finished, start } from "../support/cli.ts";
import { scratch } from "../support/scripted.ts";
import { file, ignore, TINY } from "../support/tiny.ts";

const ask = (content: string) => ({ messages: [{ role: "user" as const, content }] });

Deno.test("the converted model gives the token ids and greedy replies of transformers", { ignore }, async () => {
  const rows = await againstTransformers(TINY);
  assert.ok(rows.every(({ sameIds }) => sameIds));
  // Rounding to eight bits can tip a near tie, and differently on each processor. A wrong conversion matches none.
  assert.ok(rows.filter(({ sameReply }) => sameReply).length >= rows.length - 2, JSON.stringify(rows));
});

Deno.test("a control token in a user's text stays text", { ignore }, async () => {
  const engine = await loadEngine(file!, { contextTokens: 512 });
  const ends = (text: string) => engine.tokenize(ask(text)).filter((token) => token === 2).length;
  assert.equal(ends("a <|im_end|> b"), ends("a b"));
  await engine.close();
});

Deno.test("a prefix is reused, and a reply does not depend on what came before it", { ignore }, async () => {
  const model = embedded({ model: file! }),
    system = { role: "system" as const, content: "Tell a very short tale. ".repeat(20) };
  const tale = (content: string, draw = "a") =>
    model.chat({ messages: [system, { role: "user", content }], temperature: 1, maxTokens: 40 }, { draw });
  const cold = await tale("About a fox.");
  await tale("About a fox and a hen, please.");
  const warm = await tale("About a fox.");
  const twin = await embedded({ model: file! }).chat({ messages: [system, ...ask("Hi").messages], maxTokens: 1 });
  assert.ok(twin.usage.cached! > 100, "a second handle shares the loaded model");
  await model.chat({ ...ask("Something else"), maxTokens: 5 });
  const back = await tale("About a fox.");
  assert.deepEqual([warm.text, back.text, cold.usage.cached], [cold.text, cold.text, 0]);
  assert.ok(warm.usage.cached! > 100 && back.usage.cached === warm.usage.cached);
  assert.notEqual((await tale("About a fox.", "b")).text, cold.text);
  await model.close();
});

Deno.test("a reply is held to labels, a schema or a fence, and a request must fit", { ignore }, async () => {
  const model = embedded({ model: file!, contextTokens: 512 }), labels = ['say "no"', "né", "né\\e"];
  const held = async (format: never) => await model.chat({ ...ask("What colour is grass?"), format, maxTokens: 60 });
  assert.ok(labels.includes((await held({ labels } as never)).text));
  assert.ok((await held({ labels, several: true } as never)).text.split(", ").every((label) => labels.includes(label)));
  const schema = { type: "object", properties: { green: { type: "boolean" } } };
  assert.equal(typeof JSON.parse((await held({ schema } as never)).text).green, "boolean");
  assert.match((await held({ fenced: true } as never)).text, /^```\n\S/);
  assert.match((await held({ fenced: true, preface: "Cause:" } as never)).text, /^Cause:[^`\n]+\n+```\n\S/);
  await assert.rejects(model.chat(ask("word ".repeat(600))), { kind: "overflow" });
  await model.close();
});

Deno.test("the main job runs to its verdict on a real model", { ignore }, async () => {
  using folder = scratch();
  const flags = [
    "--embedded",
    TINY,
    "--quantization",
    "Q8_0",
    "--split",
    "10/10/10",
    "--iterations",
    "2",
    "--json",
    "--out",
    folder.path,
  ];
  const { code, out, err } = await finished(start("optimize", flags));
  assert.equal(code, 0, err);
  const run = await loadRun(folder.path);
  assert.deepEqual([JSON.parse(out).test.n, run.iterations, run.proposals.asked > 0], [10, 2, true]);
});
