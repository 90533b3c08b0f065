// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { setUpJupyter, succeed } from "../../lib/cli/jupyter.ts";
import { ROOT } from "./cli.ts";
import { scratch } from "./scripted.ts";

export const cellsOf = (file: string): any[] =>
  JSON.parse(Deno.readTextFileSync(file)).cells.filter((cell: any) => cell.cell_type === "code");

/** The environment that points a notebook at a scripted server. */
export const servedBy = (url: string, runs: string) => ({
  REFLECTORY_MODEL: "scripted",
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: "none",
  REFLECTORY_RUNS: runs,
});

/** `deno check` and `deno lint` do not read notebooks, and `deno fmt --check` rejects even one that it has just formatted. */
export async function checkCells(notebook: string) {
  const file = join(ROOT, "notebooks", `${basename(notebook)}.check.ts`);
  Deno.writeTextFileSync(file, cellsOf(join(ROOT, notebook)).map((cell) => `${cell.source.join("")}\n`).join(""));
  try {
    for (const tool of [["check"], ["lint"], ["fmt", "--check"]]) await succeed(Deno.execPath(), [...tool, "-q", file]);
  } finally {
    Deno.removeSync(file);
  }
}

/** Runs a notebook in a kernel, and returns each code cell's outputs. */
export async function execute(notebook: string, settings: Record<string, string> = {}): Promise<any[][]> {
  using folder = scratch();
  const { python, env } = await setUpJupyter(), executed = join(folder.path, "executed.ipynb");
  await succeed(python, ["tests/notebooks/execute.py", notebook, executed], { ...env, ...settings });
  return cellsOf(executed).map((cell) => cell.outputs);
}

/** What each cell shows, as text. */
export const shown = (outputs: any[][]): string[] =>
  outputs.map((cell) =>
    cell.flatMap(({ data }) => data["text/html"] ?? data["image/svg+xml"] ?? data["text/plain"]).join("")
  );

/** Runs a notebook as it stands, checks that it shows what is saved in it, and returns that. */
export async function replayed(notebook: string): Promise<string[]> {
  const outputs = shown(await execute(notebook, { REFLECTORY_SIZE: "recorded" }));
  assert.deepEqual(outputs, shown(cellsOf(join(ROOT, notebook)).map((cell) => cell.outputs)));
  return outputs;
}

/** The same for a paper's notebook, in which the paper's charts and ours must be told apart. */
export async function assertAsSaved(notebook: string) {
  const charts = (await replayed(notebook)).flatMap((output) => output.match(/<title>[^<]*/g) ?? []);
  for (const whose of [/Published/, /Recorded/]) assert.ok(charts.some((chart) => whose.test(chart)));
}
