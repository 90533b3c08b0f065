import assert from "node:assert/strict";
import { embedded } from "reflectory";
import { labelChances } from "../../lib/models/chances.ts";
import { completion, refusal, serve } from "../support/scripted.ts";
import * as tiny from "../support/tiny.ts";

const LABELS = ["bill_due", "bill_balance", "bill", "Pay", "pay_late"];
const choice = (token: string, likeliest: Record<string, number>) => ({ token, likeliest: Object.entries(likeliest) });
const request = {
  messages: [{ role: "user" as const, content: "Is the sky blue or green?" }],
  format: { labels: ["blue", "green"], chances: true as const },
};

Deno.test("a label's chance is the product along its tokens, among those that fit some label", () => {
  const choices = [
    choice("bill", { "bill": 0.4, " Bill": 0.08, "pay": 0.32, "Sorry": 0.2 }),
    choice("_due", { "_due": 0.6, "_balance": 0.3, "": 0.1 }),
  ];
  // "bill" has 0.5 of what fits, " Bill" 0.1 for three labels, and "pay" 0.4 for two.
  assert.deepEqual(labelChances(LABELS, choices), {
    bill_due: 0.3333,
    bill_balance: 0.1833,
    bill: 0.0833,
    Pay: 0.2,
    pay_late: 0.2,
  });
  assert.equal(labelChances(LABELS, [choice("Sorry", { Sorry: 0.9, bill: 0.1 })]), undefined);
});

Deno.test("a server is asked for logprobs only when chances are, and not again once it has refused them", async () => {
  const top = [{ token: "blue", logprob: Math.log(0.6) }, { token: "green", logprob: Math.log(0.2) }];
  await using giving = serve(() => completion("blue", { logprobs: { content: [{ ...top[0], top_logprobs: top }] } }));
  assert.deepEqual((await giving.model().chat(request)).chances, { blue: 0.75, green: 0.25 });
  assert.equal((await giving.model().chat({ ...request, format: { labels: ["blue"] } })).chances, undefined);
  assert.deepEqual(giving.requests.map(({ top_logprobs }) => top_logprobs), [20, undefined]);

  for (const status of [400, 403]) {
    await using refusing = serve(({ logprobs }) =>
      logprobs ? refusal(status, { message: "No Logprobs here" }) : "blue"
    );
    const model = refusing.model();
    for (const _ of [1, 2]) assert.equal((await model.chat(request)).text, "blue");
    assert.deepEqual(refusing.requests.map(({ logprobs }) => logprobs), [true, undefined, undefined]);
  }
});

Deno.test(
  "the embedded model's chances add up to one, and asking leaves its reply as it was",
  { ignore: tiny.ignore },
  async () => {
    const model = embedded({ model: tiny.file!, threads: 1 });
    const { text, chances } = await model.chat(request);
    assert.equal((await model.chat({ ...request, format: { labels: request.format.labels } })).text, text);
    await model.close();
    assert.ok(Math.abs(chances!.blue + chances!.green - 1) < 0.001);
    assert.ok(chances!.blue > 0 && chances!.green > 0);
  },
);
