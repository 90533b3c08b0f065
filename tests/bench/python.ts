// The Python environment that the peers run in.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { succeed } from "../../lib/cli/jupyter.ts";

export const GEPA = "gepa==0.1.4";

const VENV = fileURLToPath(new URL("../../.venv-bench", import.meta.url));
const WINDOWS = Deno.build.os === "windows";

export const PYTHON = join(VENV, WINDOWS ? "Scripts/python.exe" : "bin/python");

/** Installs these pinned packages in .venv-bench, unless they are there, and gives its Python. */
export async function pythonWith(requirements: string[]): Promise<string> {
  const marks = requirements.map((requirement) => join(VENV, requirement));
  if (marks.every((mark) => existsSync(mark))) return PYTHON;
  console.error(`Installing ${requirements.join(", ")} in ${VENV}`);
  await succeed(WINDOWS ? "python" : "python3", ["-m", "venv", VENV]);
  await succeed(PYTHON, ["-m", "pip", "install", "--quiet", ...requirements]);
  for (const mark of marks) await Deno.writeTextFile(mark, "");
  return PYTHON;
}
