import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { PROJECT } from "../../models/project.ts";
import { setUpJupyter, succeed } from "../jupyter.ts";

const FIRST = "notebooks/01-step-through.ipynb";

/** Opens JupyterLab, which gets all the arguments. */
export async function lab(args: string[]): Promise<void> {
  const { python, env } = await setUpJupyter();
  const landing = existsSync(join(PROJECT, FIRST)) ? [`--LabApp.default_url=/lab/tree/${FIRST}`] : [];
  process.on("SIGINT", () => {}); // JupyterLab hears Ctrl-C too, and asks before it stops.
  const asRoot = process.getuid?.() === 0 ? ["--allow-root"] : [];
  await succeed(python, ["-m", "jupyterlab", ...landing, ...asRoot, ...args], env);
}
