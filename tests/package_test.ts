import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/cli.ts";
import { DENO, type Runtime, RUNTIMES } from "./support/runtimes.ts";

const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const config = JSON.parse(read("deno.json"));
const manifest = JSON.parse(read("package.json"));
const sources = globSync("lib/**/*.ts", { cwd: ROOT }).map((file) => ({ file, code: read(file) }));

/** Each match in the library, after the name of its file. */
function uses(pattern: RegExp): string[] {
  return sources.flatMap(({ file, code }) => (code.match(pattern) ?? []).map((match) => `${file}: ${match}`));
}

function builtInsOf({ command: [program, ...args] }: Runtime): Set<string> {
  const { stdout } = spawnSync(program, [...args, join(ROOT, "tests/support/built_ins.js")], { encoding: "utf8" });
  return new Set(JSON.parse(stdout));
}

Deno.test("the package pins exactly what the library imports, at the versions of deno.json", () => {
  const used = Object.entries<string>(config.imports)
    .filter(([name]) => uses(RegExp(`(from |import\\()"${name}["/]`, "g")).length > 0);
  const pins = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
  assert.deepEqual(pins.map(([name, pin]) => [name, `npm:${name}@${pin}`]).sort(), used.sort());
  assert.equal(manifest.version, config.version);
});

Deno.test("the package has the entries of deno.json", () => {
  const built = Object.entries<string>(config.exports)
    .map(([entry, file]) => [entry, file.replace(/^\.\/lib(.*)\.ts$/, "./dist$1.js")]);
  assert.deepEqual(manifest.exports, Object.fromEntries(built));
});

Deno.test("the library uses nothing of Deno's or Bun's own, but the notebook's kernel", () => {
  const own = new Set(uses(/\b(Deno|Bun)(\??\.\w+|\[)|\b(from |import\()"(jsr|npm|bun|https?):/g));
  assert.deepEqual([...own], ["lib/output/kernel.ts: Deno.jupyter"]);
});

for (const runtime of RUNTIMES.filter((runtime) => runtime !== DENO)) {
  Deno.test(`the library uses no built-in that ${runtime.name} lacks`, () => {
    const present = builtInsOf(runtime);
    assert.ok(present.has("Object.groupBy") && present.has(".toSorted"));
    const lacking = [...builtInsOf(DENO).difference(present)];
    assert.deepEqual(lacking.flatMap((name) => uses(RegExp(`${RegExp.escape(name)}\\b`, "g"))), []);
  });
}
