// Not quick: it runs a real model.
import assert from "node:assert/strict";
import { embedder, embeddings } from "reflectory";
import reference from "../fixtures/embeddings.json" with { type: "json" };
import { near } from "../support/near.ts";
import { lacks } from "../support/needs.ts";
import { scratch, serve } from "../support/scripted.ts";

/** Embeds "3 4" as [3, 4]. */
const numbers = () =>
  serve(({ input }) =>
    Response.json({
      data: input.map((text: string, index: number) => ({ index, embedding: text.split(" ").map(Number) })),
    })
  );

Deno.test("hits are by cosine, not by length, and ties keep the corpus's order", async () => {
  await using server = numbers();
  const index = await embeddings(["30 40", "0 1", "2 0", "1 0", "-1 0"], { model: server.model() });
  const hits = (await index.search("5 0", 4)).map(({ index, score }) => [index, Number(score.toFixed(6))]);
  assert.deepEqual(hits, [[2, 1], [3, 1], [0, 0.6], [1, 0]]);
  assert.deepEqual(await index.search(" ", 4), []);
});

Deno.test("with a cache, neither the corpus nor a query is paid for twice", async () => {
  await using server = numbers();
  using folder = scratch();
  for (let i = 0; i < 2; i++) {
    const index = await embeddings(["1 0", "0 1"], { model: server.model(), cache: `${folder.path}/vectors.sqlite` });
    const found = await Promise.all(["1 2", "2 1"].map((query) => index.search(query, 1)));
    assert.deepEqual([found.flat().map(({ index }) => index), server.requests.length], [[1, 0], 3]);
  }
});

Deno.test("a blank text, a wrong count, a model that cannot embed and vectors of two sizes are refused", async () => {
  await using server = numbers();
  const model = server.model(), index = await embeddings(["1 0"], { model });
  await assert.rejects(embeddings(["1 0", " "], { model }), /empty text: it is at index 1/);
  await assert.rejects(embeddings(["1 0"], { model: {} as never }), /needs a 'model' that embeds/);
  await assert.rejects(async () => await index.search("1 0", 0), /'count'/);
  await assert.rejects(async () => await index.search("1 0 0", 1), /vectors of 2 and of 3/);
});

const model = embedder({ threads: 1 });
const vectors = await model.embed(reference.texts).catch((error) => {
  if (!/Cannot download/.test(error.message)) throw error;
}).finally(() => model.close());
const ignore = lacks("all-MiniLM-L6-v2, which could not be downloaded", vectors);

Deno.test("the converted MiniLM gives the vectors of transformers", { ignore }, () => {
  vectors!.forEach((vector, i) => {
    reference.starts[i].forEach((x, k) => near(vector[k], x, 0.01));
    vectors!.forEach((other, j) =>
      near(other.reduce((sum, x, k) => sum + x * vector[k], 0), reference.cosines[i][j], 0.01)
    );
  });
});

Deno.test(
  "MiniLM finds a passage that shares no word with the query, among some longer than its context",
  { ignore },
  async () => {
    const index = await embeddings(["Open on Sundays. ".repeat(200), "Patch the inner tube."], { model });
    assert.equal((await index.search("flat tyre", 1))[0].index, 1);
    await model.close();
  },
);
