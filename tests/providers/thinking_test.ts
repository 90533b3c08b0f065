import assert from "node:assert/strict";
import { jobOf } from "../../lib/cli/job.ts";
import { readFlags } from "../../lib/cli/flags.ts";
import { adopted } from "../../lib/models/adopt.ts";
import { refusal, serve } from "../support/scripted.ts";
import { HOSTED } from "./hosted.ts";
import { standIn } from "./stand-in.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }], firstLimit: 256 };

async function ask(name: keyof typeof HOSTED, thinking: unknown) {
  await using server = standIn(HOSTED[name]());
  const notices: string[] = [];
  const { text, usage } = await server.model({ thinking }).chat(hello, {
    notify: (one, kind) => kind || notices.push(one),
  });
  assert.equal(text, "ready", name);
  return {
    hasThought: usage.output! > 10,
    told: notices.filter((one) => /think/.test(one)).join(),
    last: server.requests.at(-1),
  };
}

Deno.test("one switch turns thinking off and on at each server that can", async () => {
  for (const name of ["openAI", "anthropic", "openRouter", "deepSeek", "vLLM"] as const) {
    assert.partialDeepStrictEqual(await ask(name, false), { hasThought: false, told: "" }, name);
    assert.partialDeepStrictEqual(await ask(name, true), { hasThought: true, told: "" }, name);
  }
  assert.equal((await ask("openAI", "high")).last.reasoning_effort, "high");
  assert.equal((await ask("mistral", false)).last.reasoning_effort, "none");
});

Deno.test("a model that must think is asked for the least, and one that ignores the switch is told on", async () => {
  for (const [name, effort] of [["gemini", "minimal"], ["groq", "low"]] as const) {
    const { told, last } = await ask(name, false);
    assert.deepEqual([last.reasoning_effort, /cannot have its thinking switched off/.test(told)], [effort, true]);
  }
  assert.match((await ask("azure", false)).told, /thinks although/);
});

Deno.test("a model with no switch does without it, and says so", async () => {
  await using server = serve((body) => {
    const field = Object.keys(body).find((name) => /reason|think|template/.test(name));
    return field ? refusal(400, { message: `Unrecognized request argument supplied: ${field}` }) : "Hi";
  });
  const notices: string[] = [];
  await server.model({ thinking: false }).chat(hello, { notify: (one) => notices.push(one) });
  assert.deepEqual(notices, ["scripted takes no switch for thinking, so its default holds."]);
  assert.throws(() => server.model({ thinking: "off" }), /must be true, false, "low"/);
});

Deno.test("the command's two switches are apart, and a model that sets neither keeps its identity", async () => {
  const switches = async (...args: string[]) => {
    const { options: { model, reflector = model } } = await jobOf(
      readFlags(["--base-url", "http://127.0.0.1:1/v1", ...args]),
    );
    return [model, reflector].map((one) => adopted(one!).identity).map((one) =>
      "thinking" in one ? one.thinking : "unset"
    );
  };
  assert.deepEqual(await switches(), ["unset", "unset"]);
  assert.deepEqual(await switches("--thinking", "off"), [false, "unset"]);
  assert.deepEqual(await switches("--reflector-thinking", "on"), ["unset", true]);
  assert.deepEqual(await switches("--thinking", "off", "--reflector", "big", "--reflector-thinking", "high"), [
    false,
    "high",
  ]);
  await assert.rejects(switches("--thinking", "no"), /--thinking must be one of off, on/);
});
