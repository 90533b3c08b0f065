import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { exportRun, judge, loadRun, workflow } from "reflectory";
import { shownAddress } from "../../lib/models/secrets.ts";
import { journalOf, refusal, scratch, serve, toy, toyRun, toyTask } from "../support/scripted.ts";

/** It refuses some examples, and quotes the whole request in doing so. */
const telltale = () =>
  serve((body, { url }) => {
    const { content } = body.messages.at(-1);
    if (content === "Hello") return "Hello"; // After three refusals, the library asks if it refuses everything.
    if (!/^item \d7 /.test(content)) return toy(body);
    return refusal(400, { message: `Bad request to ${url} with ${JSON.stringify(body.auth)}` });
  });

const settings = (origin: string, token = "SECRET-path-1") => ({
  baseURL: `${origin}/gateway/${token}/v1?key=SECRET-query-2`,
  extraBody: { auth: { keys: ["SECRET-body-3"] }, top_k: 5 },
});

Deno.test("no file of a run holds a secret of its base URL or its extraBody, whichever model has them", async () => {
  using folder = scratch();
  await using server = telltale();
  const model = server.model(settings(server.origin));
  const run = await (await toyRun(`${folder.path}/a`, { model })).finish();
  await run.test();
  await exportRun(run);
  await toyRun(`${folder.path}/b`, {
    task: workflow({ metric: judge({ model }), nodes: { main: { prompt: "Go.", model } } }),
  });
  assert.match(journalOf(run.folder), /Bad request to/);
  for (const name of ["a", "b"]) {
    for (const file of Deno.readDirSync(`${folder.path}/${name}`)) {
      assert.doesNotMatch(readFileSync(`${folder.path}/${name}/${file.name}`, "latin1"), /SECRET/, file.name);
    }
  }
  const other = server.model(settings(server.origin, "SECRET-path-4"));
  await assert.rejects(
    toyRun(run.folder, { model: other }),
    ({ message }) => /baseURL was/.test(message) && !/SECRET/.test(message),
  );
});

Deno.test("a run that already holds them goes on, and its new report and forks do not show them", async () => {
  using folder = scratch();
  await using server = telltale();
  const model = server.model(settings(server.origin)), old = `${folder.path}/old`;
  await (await toyRun(old, { model, task: toyTask })).step();
  const [header, ...entries] = journalOf(old).trim().split("\n").map((line) => JSON.parse(line));
  header.model.identity = header.reflector.identity = model.identity;
  const address = String(model.identity.baseURL);
  const lines = [header, ...entries].map((line) =>
    JSON.stringify(line).replaceAll(shownAddress(address), address) + "\n"
  );
  assert.match(lines[1], /SECRET/);
  writeFileSync(`${old}/journal.jsonl`, lines.join(""));

  const run = await (await toyRun(old, { model })).finish();
  await exportRun(await loadRun(old));
  const fork = await run.fork(`${folder.path}/fork`);
  assert.equal(run.iterations, 4);
  assert.doesNotMatch(
    readFileSync(`${old}/report.html`, "utf8") + JSON.stringify(run.steps) + journalOf(fork.folder),
    /SECRET/,
  );
});
