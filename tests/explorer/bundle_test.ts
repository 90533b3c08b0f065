import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { BUNDLE } from "../../lib/explorer/bundle.ts";
import { scratch } from "../support/scripted.ts";
import { asModule, bundle, BUNDLE_FILE } from "./bundle.ts";

// esbuild's process ends a moment after it is told to.
const building = { sanitizeOps: false, sanitizeResources: false };

Deno.test("the explorer's bundle is what its modules build", building, async () => {
  const isFresh = readFileSync(BUNDLE_FILE, "utf8") === asModule(await bundle());
  assert.ok(isFresh, "lib/explorer/bundle.ts is stale. Run `deno task bundle`, and commit it.");
});

Deno.test("a module that needs node: in the browser is refused", building, async () => {
  using folder = scratch();
  const entry = `${folder.path}/entry.ts`;
  writeFileSync(entry, `import { join } from "node:path"; export const path = join("a", "b");`);
  await assert.rejects(bundle(entry), /uses node:path, which a browser does not have/);
});

Deno.test("the bundle holds nothing that would end its script element", () => {
  assert.doesNotMatch(BUNDLE, /<\/?script|<!--/i);
});
