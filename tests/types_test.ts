// Not quick: it runs the compiler.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { ROOT } from "./support/cli.ts";
import { typeFaults } from "./support/declarations.ts";
import { scratch } from "./support/scripted.ts";

Deno.test("every type in a public signature is exported, and no two types share a name", () => {
  const { unexported, ambiguous } = typeFaults(ROOT, "lib/mod.ts");
  const faults = [...unexported, ...ambiguous];
  assert.ok(
    faults.length === 0,
    `${unexported.length} to export, ${ambiguous.length} to rename:\n${faults.join("\n")}`,
  );
});

Deno.test("the core's entry has the types of its own signatures", () => {
  assert.deepEqual(typeFaults(ROOT, "lib/entries/core.ts").unexported, []);
});

Deno.test("the check of types finds nested, inherited and inferred ones, and passes over private ones", () => {
  using folder = scratch();
  const files = {
    "mod.ts": `export { open, preset } from "./open.ts"; export type { Options, Session } from "./open.ts";`,
    "other.ts": `export interface Row { id: string }
      export interface Preset { name: string }
      export function make(): Preset { return { name: "" }; }`,
    "open.ts": `import { make } from "./other.ts";
      export interface Row { score: Score }
      type Score = number;
      interface Base { seed?: number }
      interface Secret { key: string }
      export interface Options extends Base { rows: Map<string, Row> }
      export class Session {
        private secret?: Secret;
        constructor(secret: Secret) {}
      }
      export const preset = make();
      export function open(options: Options): Promise<Session> { const secret: Secret = { key: "" }; throw secret; }`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder.path}/${name}`, text);
  assert.deepEqual(typeFaults(folder.path, "mod.ts"), {
    unexported: [
      "open.ts: Base, used by Options",
      "open.ts: Row, used by Options",
      "open.ts: Score, used by Row",
      "other.ts: Preset, used by preset",
    ],
    ambiguous: ["Row: open.ts, other.ts"],
  });
});
