import assert from "node:assert/strict";
import { globSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { blocksOf, provider } from "../manual/reader.ts";
import { ROOT } from "../support/cli.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { sh } from "./project.ts";

/** What following each page must print. */
const PRINTED: Record<string, RegExp> = {
  "first-run.md": /will take.*\$[^]*The gain is real[^]*Route the ticket to one team/,
  "classifier.md": /"target":[^]*Reply with the team only[^]*The gain is real/,
  "extraction.md": /"vendor"[^]*The gain is real/,
  "judge.md": /The gain is real/,
  "program.md": /The gain is real/,
  "cheaper-model.md": /The gain is real[^]*Better:[^]*1,000 inputs cost/,
  "check.md": /The gain is real[^]*worse[^]*It failed with 3\.$/,
  "verdict.md": /^The gain is real/,
};

/** Follows each guide word for word, in a folder that has nothing but the installed package. */
export async function followGuides(t: Deno.TestContext, project: string): Promise<void> {
  const node = RUNTIMES.find(({ name }) => name === "Node");
  for (const page of ["docs/first-run.md", ...globSync("docs/guides/*.md", { cwd: ROOT })]) {
    await t.step({
      name: `${page} can be followed`,
      ignore: !node,
      async fn() {
        await using server = provider();
        const folder = join(project, basename(page, ".md"));
        mkdirSync(folder);
        symlinkSync(join(project, "node_modules"), join(folder, "node_modules"));
        writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
        const env = { OPENAI_BASE_URL: server.url, PATH: dirname(node!.command[0]) + delimiter + Deno.env.get("PATH") };
        const printed = [];
        for (const { language, code, file } of blocksOf(page).filter(({ code }) => !code.includes("npm install"))) {
          if (file) writeFileSync(join(folder, file), code);
          if (language === "sh") printed.push(await sh(folder, ["bash", "-ec", code], env));
        }
        assert.match(printed.join("\n").trim(), PRINTED[basename(page)]);
      },
    });
  }
}
