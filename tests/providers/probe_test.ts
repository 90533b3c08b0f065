import assert from "node:assert/strict";
import { aiSdk } from "reflectory";
import { probe } from "../../lib/models/probe.ts";
import { finished, start } from "../support/cli.ts";
import { completion, refusal, serve } from "../support/scripted.ts";
import { HOSTED } from "./hosted.ts";
import { native } from "./native.ts";
import { standIn } from "./stand-in.ts";

const failedIn = async (model: Parameters<typeof probe>[0]) =>
  (await probe(model)).checks.filter(({ passed }) => !passed);

Deno.test("each stand-in passes the probe", async () => {
  for (const [name, habits] of Object.entries(HOSTED)) {
    await using server = standIn(habits());
    assert.deepEqual(await failedIn(server.model()), [], name);
  }
  await using server = native("google");
  assert.deepEqual(await failedIn(aiSdk(server.sdk)), []);
});

Deno.test("each check can fail", async () => {
  await using server = serve(() => completion("", {}, { usage: undefined }));
  assert.deepEqual((await failedIn(server.model())).map(({ name }) => name), [
    "chat",
    "usage",
    "schema",
    "tools",
    "limits",
  ]);
});

Deno.test("the command takes four calls, goes on past a failed check, and stops at a bad key", async () => {
  let isLocked = false;
  await using server = standIn({
    rules: [() => isLocked && refusal(401), ({ body }) => body.tools && refusal(400, { message: "No tools here" })],
  });
  const run = (...more: string[]) => finished(start("probe", ["--base-url", server.url, ...more]));
  const { code, out, err } = await run();
  assert.deepEqual([code, server.requests.length, out.match(/^ok /gm)!.length], [1, 4, 4]);
  assert.match(out + err, /FAILED +tools .*No tools here[^]*failed the check of tools/);
  assert.equal((await run("--iterations", "3")).code, 2);
  isLocked = true;
  assert.match((await run("--json")).err, /Check the key/);
});
