import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** From the top down, as in docs/reference/architecture.md. The command line is a user of the library, so it stands above mod.ts. */
const ORDER = `
  cli mod.ts entries papers benchmarks display explorer charts output analysis study ablation run store optimizers
  reflection program metrics retrieval examples models statistics text
`.trim().split(/\s+/);

const LIB = join(import.meta.dirname!, "../lib");

/** Each file, with those that it imports in any way: for types, for values, or when first used. */
const imports = new Map(
  globSync("**/*.ts", { cwd: LIB }).map((file) => {
    const code = readFileSync(join(LIB, file), "utf8");
    const paths = [...code.matchAll(/(?:from |import\(|import )"(\.[^"]+)"/g)];
    return [file, paths.map(([, path]) => join(dirname(file), path))];
  }),
);
const pairs = [...imports].flatMap(([file, others]) => others.map((other) => [file, other]));

Deno.test("a folder of lib/ imports only from those below it", () => {
  const level = (path: string) => ORDER.indexOf(path.split("/")[0]);
  assert.ok(pairs.length > 500);
  assert.deepEqual(pairs.filter(([file, other]) => level(file) < 0 || level(other) < level(file)), []);
});

Deno.test("no paper imports another", () => {
  const paper = (path: string) => path.match(/^papers\/([^/]+)\//)?.[1];
  assert.ok(pairs.some(([file]) => paper(file)));
  assert.deepEqual(pairs.filter(([file, other]) => paper(file) && paper(other) && paper(file) !== paper(other)), []);
});

Deno.test("no files import each other in a circle, types included", () => {
  const seen = new Set<string>(), circles: string[] = [];
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const other of imports.get(file)!) visit(other, [...path, file]);
  };
  for (const file of imports.keys()) visit(file, []);
  assert.deepEqual(circles, []);
});
