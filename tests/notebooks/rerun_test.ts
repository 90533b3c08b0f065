// Not quick: it starts a notebook's kernel.
import assert from "node:assert/strict";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { endpoint, exactMatch, headToHead } from "reflectory";
import { execute, shown } from "../support/notebook.ts";
import { ROOT } from "../support/cli.ts";
import { serve } from "../support/scripted.ts";

const examples = ["a", "b", "c"].map((id) => ({ id, input: `Say ${id}.`, target: id }));
const prompts = { old: "Obey.", new: "Please obey." };

Deno.test("a cell that scores prompts pays once, unless it asks afresh; a script pays each time", async () => {
  await using server = serve(({ messages }) => messages.at(-1).content.at(-2));
  const address = { model: "scripted", baseURL: server.url, apiKey: "none" };
  const setUp = `import { compare, endpoint, evaluate, exactMatch, headToHead } from "reflectory";
    const prompts = ${JSON.stringify(prompts)};
    const common = () => ({
      task: { prompt: prompts.old, metric: exactMatch() },
      examples: ${JSON.stringify(examples)},
      model: endpoint(${JSON.stringify(address)}),
    });`;
  const paired = "(await headToHead({ ...common(), prompts })).get('secondScore');";
  const compared = "(await compare({ ...common(), b: { prompt: 'Do obey.' } })).spent.calls;";
  const scored = (more = "") => `(await evaluate({ ...common(), seed: 7, ${more} })).spent.calls;`;
  const cells = [setUp, paired, paired, compared, compared, scored(), scored(), scored("cache: ':memory:'")]
    .map((source, i) => ({ cell_type: "code", id: `c${i}`, metadata: {}, execution_count: null, source, outputs: [] }));
  const kernelspec = { name: "deno", display_name: "Deno", language: "typescript" };
  const file = Deno.makeTempFileSync({ dir: join(ROOT, "notebooks"), suffix: ".ipynb" });
  Deno.writeTextFileSync(file, JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: { kernelspec }, cells }));
  const outputs = await execute(file).finally(() => Deno.removeSync(file));
  const results = shown(outputs.slice(1).map((cell) => cell.slice(-1))).map(stripVTControlCharacters).map(Number);
  // compare() finds the old prompt's replies there already.
  assert.deepEqual(results, [1, 1, 3, 0, 3, 0, 3]);
  assert.equal(server.requests.length, 6 + 3 + 3 + 3);

  const task = { prompt: prompts.old, metric: exactMatch() };
  for (const _ of [1, 2]) await headToHead({ task, examples, prompts, model: endpoint(address) });
  assert.equal(server.requests.length, 15 + 2 * 6);
});
