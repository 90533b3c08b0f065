// Not quick: it runs llama-server, Ollama and a LiteLLM proxy, on a real model.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { endpoint, evaluate } from "reflectory";
import { probe } from "../../lib/models/probe.ts";
import { freePort, llamaServer, startServer } from "../bench/llama_server.ts";
import { finished, start } from "../support/cli.ts";
import { lacks } from "../support/needs.ts";
import { refusal, scratch } from "../support/scripted.ts";
import { file, ignore } from "../support/tiny.ts";
import { JOBS, mainJob } from "./jobs.ts";
import { native } from "./native.ts";
import { every, standIn } from "./stand-in.ts";
import { OFFLINE } from "../arena/peers/run.ts";

const has = (program: string) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;

/** .ci/run installs a server of the tiny model only where there is micromamba. */
function serving(program: string) {
  const isThere = has(program);
  if (!isThere && !has("micromamba")) console.warn(`Skipping the test that needs ${program}.`);
  return { ignore: ignore || (!isThere && (!has("micromamba") || lacks(program, false))) };
}

const saying = (content: string) => ({ messages: [{ role: "user" as const, content }], temperature: 0 });

/** The model is too small to call tools, or to gain anything. */
async function checkServer(baseURL: string, model: string) {
  const { checks } = await probe(endpoint({ baseURL, model, apiKey: "none", thinking: false }));
  assert.deepEqual(checks.filter(({ name, passed }) => !passed && name !== "tools"), []);
  const short = await endpoint({ baseURL, model, apiKey: "none" }).chat({
    ...saying("Tell me about owls."),
    firstLimit: 4,
  });
  assert.ok(short.finish === "stop" && short.usage.output! > 4);

  using folder = scratch();
  const flags = ["--base-url", baseURL, "--model", model, "--split", "6/6/6", "--iterations", "1", "--json"];
  const { code, out, err } = await finished(start("optimize", [...flags, "--out", folder.path]));
  assert.ok(code === 0 ? JSON.parse(out).test.n === 6 : /no usable rewrite/.test(err), err);
}

Deno.test(
  "llama-server: the probe, a growing limit, the main job and a full context",
  serving("llama-server"),
  async () => {
    await using server = await llamaServer(file!, ["--ctx-size", "2048", "--parallel", "1", "--threads", "1"]);
    const baseURL = `${server.origin}/v1`;
    await checkServer(baseURL, "tiny");
    const model = endpoint({ baseURL, model: "tiny", apiKey: "none" });
    await assert.rejects(model.chat(saying("word ".repeat(3000))), { kind: "overflow" });
  },
);

Deno.test("Ollama: the same, and a request that it cuts in silence is not answered", serving("ollama"), async () => {
  using home = scratch();
  const port = freePort();
  const env = { HOME: home.path, OLLAMA_MODELS: home.path, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: "1" };
  await using server = await startServer("ollama", ["serve"], port, { env, health: "/" });
  const settings = "PARAMETER num_ctx 2048\nPARAMETER num_thread 1";
  writeFileSync(join(home.path, "Modelfile"), `FROM ${file}\n${settings}\n`);
  const made = await new Deno.Command("ollama", { args: ["create", "tiny"], cwd: home.path, env }).output();
  assert.ok(made.success, new TextDecoder().decode(made.stderr));
  const baseURL = `${server.origin}/v1`;
  await checkServer(baseURL, "tiny");

  const model = endpoint({ baseURL, model: "tiny", apiKey: "none" });
  const turns = (count: number) => ({
    messages: Array.from({ length: count }, (_, i) => ({
      role: i % 2 === 0 ? "user" as const : "assistant" as const,
      content: `Note ${i} says that the blue bicycle was left at the station. `.repeat(20),
    })),
    maxTokens: 1,
  });
  for (const count of [1, 1, 5]) assert.ok((await model.chat(turns(count))).usage.input! > 250 * count);
  await assert.rejects(model.chat(turns(15)), { kind: "overflow", message: /OLLAMA_CONTEXT_LENGTH/ });
});

Deno.test(
  "LiteLLM: the jobs end as on a plain server, at its cost, and a fault behind it is named",
  { ignore: lacks("litellm", has("litellm")) },
  async () => {
    using home = scratch();
    const isLimited = every(50);
    let isBroke = false;
    await using plain = standIn();
    await using thinker = standIn({
      thought: () => 3000,
      rules: [() => isLimited() && refusal(429, { message: "Please try again in 20ms." })],
    });
    await using anthropic = native("anthropic", () => isBroke && [400, "Your credit balance is too low"]);
    const costs = { input_cost_per_token: 1e-6, output_cost_per_token: 1e-6, api_key: "none" };
    const config = {
      model_list: [
        { model_name: "thinker", litellm_params: { model: "openai/thinker", api_base: thinker.url, ...costs } },
        {
          model_name: "claude",
          litellm_params: { model: "anthropic/claude-sonnet-4-5", api_base: anthropic.origin, ...costs },
        },
      ],
      router_settings: { num_retries: 0, disable_cooldowns: true },
    };
    writeFileSync(join(home.path, "config.yaml"), JSON.stringify(config));
    const port = freePort(),
      args = ["--config", join(home.path, "config.yaml"), "--host", "127.0.0.1", "--port", `${port}`];
    const env = { ...OFFLINE, HOME: home.path, LITELLM_MASTER_KEY: "sk-of-this-test" };
    await using proxy = await startServer("litellm", args, port, { env, health: "/health/liveliness" });
    const through = (model: string) =>
      endpoint({ baseURL: `${proxy.origin}/v1`, model, apiKey: env.LITELLM_MASTER_KEY });

    for (const [name, job] of [["thinker", "labels"], ["claude", "schema"], ["claude", "tools"]]) {
      const { result, spent } = await mainJob(job, through(name));
      assert.deepEqual(result, (await mainJob(job, plain.model())).result, `${name}, ${job}`);
      assert.ok(spent.unpriced === 0 && spent.dollars > 0);
    }
    await assert.rejects(through("absent").chat(saying("Hi")), { kind: "fatal", message: /Check the model's name/ });
    isBroke = true;
    await assert.rejects(evaluate({ ...JOBS.labels, model: through("claude") }), {
      kind: "fatal",
      message: /out of credit/,
    });
  },
);
