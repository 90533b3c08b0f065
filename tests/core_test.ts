import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "./support/cli.ts";

/** The packages that importing a module loads at once, by Deno's own graph of it. */
function packagesOf(file: string): string[] {
  const { stdout } = spawnSync(Deno.execPath(), ["info", "--json", file], { cwd: ROOT, maxBuffer: Infinity });
  const { roots, modules } = JSON.parse(String(stdout));
  const reached = new Set<string>(roots);
  for (const specifier of reached) {
    const { dependencies = [] } = modules.find((module: { specifier: string }) => module.specifier === specifier) ?? {};
    for (const { code, isDynamic } of dependencies) if (code && !isDynamic) reached.add(code.specifier);
  }
  return [...reached].flatMap((specifier) => specifier.match(/^npm:\/?(.+?)@/)?.[1] ?? []);
}

Deno.test("the core and the optimizers load no charts, tables, algebra or grammar", () => {
  const heavy = ["@observablehq/plot", "arquero", "linkedom", "@cortex-js/compute-engine", "compromise"];
  const heavyIn = (entry: string) => packagesOf(`lib/entries/${entry}.ts`).filter((name) => heavy.includes(name));
  assert.ok(heavyIn("charts").includes("@observablehq/plot"));
  assert.deepEqual([heavyIn("core"), heavyIn("optimizers")], [[], []]);
});
