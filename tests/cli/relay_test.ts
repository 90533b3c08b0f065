import assert from "node:assert/strict";
import { globSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { loadRun } from "reflectory";
import { topicServer } from "../program/apps.ts";
import { finished, start } from "../support/cli.ts";
import { fence, scratch } from "../support/scripted.ts";
import { topicExamples } from "../support/topics.ts";

Deno.test("--relay makes a chat the reflector, beside a served model", async () => {
  using folder = scratch();
  await using server = topicServer();
  writeFileSync(`${folder.path}/rows.json`, JSON.stringify(topicExamples(4, 90)));
  const args = [
    ...[`${folder.path}/rows.json`, "--input", "input", "--target", "target", "--prompt", "Name the team."],
    ...["--base-url", server.url, "--optimizer", "gepa", "--iterations", "1", "--out", `${folder.path}/run`],
    ...["--relay", `${folder.path}/relay`, "--reflector", "my chat"],
  ];
  let isOver = false;
  const result = finished(start("optimize", args)).finally(() => isOver = true);
  const replies = () => globSync(`${folder.path}/relay/*.reply.txt`);
  while (!isOver && replies().length === 0) await setTimeout(20);
  for (const file of replies()) writeFileSync(file, fence("topic0=red topic1=green topic2=blue topic3=grey"));
  const { code, out, err } = await result;
  assert.deepEqual([code, /The gain is real/.test(out)], [0, true], err);
  assert.deepEqual((await loadRun(`${folder.path}/run`)).settings.reflector.identity, { relay: "my chat" });
  assert.equal((await finished(start("optimize", [...args, "--reflector-price", "1/2"]))).code, 2);
});
