import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { evaluate, exactMatch, workflow } from "reflectory";
import { Dispatcher } from "../../lib/models/dispatcher.ts";
import { Retry } from "../../lib/models/retry.ts";
import { ModelError } from "../../lib/models/model.ts";
import { scripted, toyExamples } from "../support/scripted.ts";

Deno.test("concurrency is bounded, halves once when the server is busy, and grows back", async () => {
  const dispatcher = new Dispatcher({}, { concurrency: 8, retries: 1, backoffMs: 0 });
  /** The most requests in flight at once, where the first few are told that the server is busy. */
  async function peak(requests: number, refusals = 0) {
    let active = 0, most = 0;
    const send = async () => {
      most = Math.max(most, ++active);
      await sleep(1);
      active--;
      if (refusals-- > 0) throw new Retry(new ModelError("outage", "429"), { busy: true });
      return { usage: {} };
    };
    await Promise.all(
      Array.from(
        { length: requests },
        () => dispatcher.dispatch({ request: {}, bound: () => ({ input: 1, output: 1 }), send }, {}),
      ),
    );
    return most;
  }
  assert.equal(await peak(50), 8);
  await peak(3, 3);
  assert.equal(await peak(5), 4);
  assert.equal(await peak(100), 8);
});

Deno.test("a workflow's requests go prompt by prompt, and not example by example", async () => {
  const model = scripted(() => "notes"), examples = toyExamples(80);
  const nodes = {
    a: { prompt: "A." },
    b: { prompt: "B." },
    c: { prompt: "C." },
    d: { needs: ["a", "b", "c"], prompt: "D." },
  };
  await evaluate({ task: workflow({ metric: exactMatch(), nodes }), examples, model });
  // The first eight find free slots, and so go as they come.
  const prompts = model.requests.slice(8).map(({ messages }) => messages[0].content);
  assert.deepEqual([prompts.length, prompts.filter((prompt, i) => prompt !== prompts[i - 1]).length], [312, 4]);
});
