import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Dispatcher, Retry } from "../../lib/models/dispatcher.ts";
import { ModelError } from "../../lib/models/model.ts";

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
      Array.from({ length: requests }, () => dispatcher.dispatch({ request: {}, maxOutput: 1, send }, {})),
    );
    return most;
  }
  assert.equal(await peak(50), 8);
  await peak(3, 3);
  assert.equal(await peak(5), 4);
  assert.equal(await peak(100), 8);
});
