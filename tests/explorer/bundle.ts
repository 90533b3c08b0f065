// `deno task bundle` builds lib/explorer/browser/ into lib/explorer/bundle.ts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { ROOT } from "../support/cli.ts";

export const BUNDLE_FILE = join(ROOT, "lib/explorer/bundle.ts");

/** A shared module may import from node: for a function that the browser never calls. Such an import is dropped. */
const dropUnusedBuiltins: esbuild.Plugin = {
  name: "drop-unused-builtins",
  setup: (build) => build.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
};

/** One script for a browser. It declares `explorer`, which holds the exports of the entry. */
export async function bundle(entry: string = "lib/explorer/browser/app.ts"): Promise<string> {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    globalName: "explorer",
    target: "es2023",
    minify: true,
    tsconfigRaw: {},
    plugins: [dropUnusedBuiltins],
    metafile: true,
    write: false,
  }).finally(esbuild.stop);
  const missing = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  if (missing.length > 0) throw new Error(`The explorer uses ${missing.join(", ")}, which a browser does not have`);
  return outputFiles[0].text;
}

/** The script as a module, which every runtime can import with no loader and no reading of files. */
export function asModule(script: string): string {
  return [
    "// deno-fmt-ignore-file",
    "// Written by `deno task bundle` from browser/app.ts and what it imports. Edit those, and run it again.",
    "",
    "/** The browser's program. It declares `explorer`, which holds the exports of browser/app.ts. */",
    `export const BUNDLE: string = ${JSON.stringify(script)};`,
    "",
  ].join("\n");
}

if (import.meta.main) writeFileSync(BUNDLE_FILE, asModule(await bundle()));
