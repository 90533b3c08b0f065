// Not quick: it runs a real model.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadLlama } from "../../lib/models/embedded/engine.ts";
import { Prefixes } from "../../lib/models/embedded/prefixes.ts";
import { scratch } from "../support/scripted.ts";
import { file, ignore } from "../support/tiny.ts";

/** A sequence whose state is the list of batches that it computed. */
function pretend(contextSize: number) {
  const sequence = {
    contextSize,
    state: [] as number[][],
    computed: 0,
    get nextTokenIndex() {
      return sequence.state.flat().length;
    },
    evaluateWithoutGeneratingNewTokens(batch: number[]) {
      sequence.state.push(batch);
      sequence.computed += batch.length;
    },
    eraseContextTokenRanges([{ start }]: { start: number }[]) {
      while (sequence.nextTokenIndex > start) sequence.state.pop();
      assert.equal(sequence.nextTokenIndex, start, "a batch was cut in two");
    },
    saveStateToFile: (path: string) => Deno.writeTextFile(path, JSON.stringify(sequence.state)),
    async loadStateFromFile(path: string) {
      sequence.state = JSON.parse(await Deno.readTextFile(path));
    },
  };
  const prefixes = new Prefixes(sequence as never);
  const read = (batches: number[][], stem = batches.length, signal?: AbortSignal) =>
    prefixes.read(batches as never, stem, signal);
  return { sequence, read };
}

const prompt = (id: number) => [[0, 0], [id, id, id]];

Deno.test("the sequence holds just what was asked, and the count of reused tokens is true", async () => {
  const batches = fc.array(fc.array(fc.nat(1), { minLength: 1, maxLength: 2 }), { maxLength: 4 });
  const requests = fc.array(fc.tuple(batches, fc.nat(4), fc.boolean()), { minLength: 10, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(requests, async (requests) => {
      const { sequence, read } = pretend(12);
      for (const [wanted, stem, interrupted] of requests) {
        if (interrupted) await read(wanted.toReversed(), stem, AbortSignal.abort()).catch(() => {});
        sequence.computed = 0;
        const reused = await read(wanted, Math.min(stem, wanted.length));
        assert.deepEqual([sequence.state, reused + sequence.computed], [wanted, wanted.flat().length]);
        sequence.state.push([9]); // The reply.
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

Deno.test("prompts that take turns are computed once, and the longest unused gives way", async () => {
  const { read } = pretend(15), reused = [];
  for (const id of [1, 2, 3, 1, 2, 3, 1, 4, 5, 1, 2]) reused.push(await read(prompt(id)));
  assert.deepEqual(reused, [0, 2, 2, 5, 5, 5, 5, 2, 2, 5, 2]);
});

Deno.test("a prompt in the last message is set aside once two requests share it, and their examples are not", async () => {
  const { read } = pretend(10), ask = (id: number, example: number) => read([...prompt(id), [example]], 1);
  for (const id of [1, 2]) for (let example = 0; example < 9; example++) await ask(id, example);
  assert.equal(await ask(1, 0), 5);
});

Deno.test("no file is left, and with nowhere to write one the tokens are computed again", async () => {
  using folder = scratch();
  const { sequence, read } = pretend(100), previous = Deno.env.get("TMPDIR");
  try {
    Deno.env.set("TMPDIR", folder.path);
    for (const id of [1, 2, 1]) await read(prompt(id));
    assert.deepEqual([...Deno.readDirSync(folder.path)], []);
    Deno.env.set("TMPDIR", `${folder.path}/absent`);
    for (const id of [3, 2]) assert.ok(await read(prompt(id)) < 5);
    assert.deepEqual(sequence.state, prompt(2));
  } finally {
    previous ? Deno.env.set("TMPDIR", previous) : Deno.env.delete("TMPDIR");
  }
});

Deno.test("a state that was set aside gives the same probabilities, to the last bit", { ignore }, async () => {
  const { llama, cores } = await loadLlama(), model = await llama.loadModel({ modelPath: file! });
  const context = await model.createContext({ contextSize: 512, threads: cores, flashAttention: true });
  const sequence = context.getSequence(), prefixes = new Prefixes(sequence);
  const head = model.tokenize("Name the animal in each tale. ".repeat(10)).slice(0, 64);
  const after = async (tale: string) => {
    const reused = await prefixes.read([head, model.tokenize(tale)], 2);
    const steps = sequence.evaluateWithMetadata(model.tokenize(" It is a"), { probabilities: true }, {
      temperature: 1,
      topP: 1,
      seed: 0,
    });
    for await (const { probabilities } of steps) return { reused, probabilities: [...probabilities] };
  };
  const cold = await after("A fox ran off."), other = await after("A hen sat on three eggs all day.");
  assert.notDeepEqual(other!.probabilities, cold!.probabilities);
  assert.deepEqual(await after("A fox ran off."), { ...cold, reused: 64 + model.tokenize("A fox ran off.").length });
  await llama.dispose();
});
