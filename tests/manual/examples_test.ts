// Not quick: it starts a process for each example.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, globSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "reflectory/core";
import { sh } from "../install/project.ts";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/scripted.ts";
import { blocksOf, provider } from "./reader.ts";

/** These need a download, a server at a fixed port, an earlier run or a file of the reader's, and are only type-checked. */
const UNRUNNABLE =
  /await loadBenchmark|model: embedded\(|model: embedder\(|\.chat\(\{|declare const|loadRun\("outputs\/runs|"(?!tickets\.csv)\w+\.(csv|xlsx|jsonl)"/;

Deno.test("the page of examples uses every core export", () => {
  const code = blocksOf("docs/reference/core.md").map(({ code }) => code.replace(/^import .*/gm, "")).join("");
  assert.deepEqual(Object.keys(core).filter((name) => !new RegExp(`\\b${name}\\b`).test(code)), []);
  assert.ok(blocksOf("docs/reference/core.md").every(({ code }) => !UNRUNNABLE.test(code)));
});

Deno.test("the TypeScript of the README and the manual runs", async (t) => {
  await using server = provider();
  for (const page of globSync(["README.md", "docs/**/*.md"], { cwd: ROOT })) {
    const blocks = blocksOf(page).filter(({ language, code }) => language === "ts" && !UNRUNNABLE.test(code));
    if (blocks.length === 0) continue;
    await t.step(page, async () => {
      using folder = scratch();
      copyFileSync(join(ROOT, "data/examples/tickets.csv"), join(folder.path, "tickets.csv"));
      mkdirSync(join(folder.path, "outputs/recorded"), { recursive: true });
      for (const name of ["outputs/recorded/tickets", "outputs/recorded/tickets-race"]) {
        cpSync(join(ROOT, name), join(folder.path, name), { recursive: true });
      }
      blocks.forEach(({ code }, i) => writeFileSync(join(folder.path, `${i}.ts`), code));
      writeFileSync(join(folder.path, "all.ts"), blocks.map((_, i) => `await import("./${i}.ts");`).join("\n"));
      const deno = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json")];
      await sh(folder.path, [...deno, "all.ts"], { OPENAI_BASE_URL: server.url });
    });
  }
});
