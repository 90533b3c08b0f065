import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { ModelError, paretoSearch, relay } from "reflectory";
import { fence, journalOf, scratch, scripted } from "../support/scripted.ts";
import { topicRun } from "../support/topics.ts";

async function until(holds: () => unknown) {
  for (let tries = 0; !holds(); await setTimeout(10)) assert.ok(++tries < 600, `Still waiting for ${holds}`);
}
const pending = (folder: string) =>
  existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".request.txt")).sort() : [];
const answer = (folder: string, file: string, reply: string | Uint8Array) =>
  writeFileSync(`${folder}/${file.replace("request", "reply")}`, reply);
const optimizer = paretoSearch({ iterations: 1, children: 3 });

Deno.test("an iteration's requests are written together, and a restart finds the replies that were saved", async () => {
  using folder = scratch();
  const files = `${folder.path}/relay`, stop = new AbortController(), told: string[] = [];
  const open = (name: string, options = {}) =>
    topicRun(`${folder.path}/${name}`, { optimizer, reflector: relay(files), budget: { tokens: 1e7 }, ...options });
  const first = await open("run", { signal: stop.signal });
  first.on((event) => event.kind === "notice" && told.push(event.message));
  const interrupted = assert.rejects(first.finish(), { name: "AbortError" });
  await until(() => told.length > 0);
  assert.match(told[0], /^Waiting for 3 replies\. Paste .*0001-\w+\.request\.txt .* 2 other requests/);
  const written = pending(files);
  assert.match(readFileSync(`${files}/${written[0]}`, "utf8"), /^The assistant's instruction:[^]*Case 3/);
  stop.abort();
  await interrupted;

  const rules = Array.from({ length: 8 }, (_, i) => `topic${i}=${["red", "green", "blue", "grey"][i % 4]}`).join("\n");
  for (const file of written) answer(files, file, `\uFEFFHere it is.\n${fence(rules)}\n`.replaceAll("\n", "\r\n"));
  const run = await (await open("run")).finish();
  assert.deepEqual([run.best.prompt, run.best.score, run.caveats, pending(files)], [rules, 1, [], []]);

  // The answered files serve a run that has lost its cache.
  await (await open("again")).finish();
  assert.equal(journalOf(`${folder.path}/again`), journalOf(`${folder.path}/run`));
  assert.equal(readdirSync(`${files}/done`).length, 6);
});

Deno.test("a conversation and its format are spelt out, and a file that is not text is named and waited for", async () => {
  using folder = scratch();
  const told: string[] = [];
  const messages = [{ role: "system", content: "Be brief." }, { role: "user", content: "Tea?" }] as const;
  const request = { messages: [...messages], format: { labels: ["oui", "déjà"] } };
  const reply = relay(folder.path).chat(request, { notify: (message) => told.push(message) });
  await until(() => pending(folder.path).length > 0);
  const [file] = pending(folder.path);
  assert.match(
    readFileSync(`${folder.path}/${file}`, "utf8"),
    /Instructions ===\nBe brief[^]*Tea\?[^]*these: oui, déjà/,
  );
  answer(folder.path, file, Uint8Array.of(0x64, 0xe9, 0x6a, 0xe0));
  await until(() => /reply\.txt is not UTF-8/.test(told.join()));
  rmSync(`${folder.path}/${file}`);
  answer(folder.path, file, "déjà\n");
  assert.equal((await reply).text, "déjà");
});

Deno.test("a failure elsewhere ends the wait, and what a relay cannot do is refused by name", async () => {
  using folder = scratch();
  const files = `${folder.path}/relay`;
  const model = scripted(({ messages }) => {
    if (messages[0].content === "Fail.") throw new ModelError("fatal", "The key is wrong");
    return "none";
  });
  const run = await topicRun(`${folder.path}/run`, { optimizer, model, reflector: relay(files) });
  const failed = assert.rejects(run.finish(), /The key is wrong/);
  await until(() => pending(files).length === 3);
  answer(files, pending(files)[0], fence("Fail."));
  await failed;
  assert.equal(pending(files).length, 2);

  const messages = [{ role: "user" as const, content: "Hello" }];
  const tools = [{ type: "function" as const, function: { name: "find" } }];
  await assert.rejects(relay(files).chat({ messages, tools }), /cannot call tools/);
  await assert.rejects(relay(`${files}/${pending(files)[0]}`).chat({ messages }), /cannot use its folder/);
  assert.throws(() => relay(""), /needs a folder/);
});
