import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { PROJECT } from "../models/project.ts";

const JUPYTERLAB = "jupyterlab==4.6.4";
const DENO = "deno@2.9.6";

/**
 * Installs JupyterLab in .venv and registers Deno as a kernel in .jupyter, leaving the home folder alone.
 * Returns the Python to run Jupyter with, and the environment that it needs.
 */
export async function setUpJupyter(): Promise<{ python: string; env: Record<string, string> }> {
  const windows = process.platform === "win32";
  const venv = join(PROJECT, ".venv");
  const home = join(PROJECT, ".jupyter");
  const python = join(venv, windows ? "Scripts/python.exe" : "bin/python");
  const installed = join(venv, JUPYTERLAB);
  if (!existsSync(installed)) {
    console.error(`Installing ${JUPYTERLAB} in ${venv}`);
    await succeed(windows ? "python" : "python3", ["-m", "venv", venv]);
    await succeed(python, ["-m", "pip", "install", "--quiet", JUPYTERLAB]);
    await writeFile(installed, "");
  }
  const kernel = {
    argv: [denoBinary(), "jupyter", "--kernel", "--conn", "{connection_file}"],
    display_name: "Deno",
    language: "typescript",
  };
  await mkdir(join(home, "kernels", "deno"), { recursive: true });
  await writeFile(join(home, "kernels", "deno", "kernel.json"), JSON.stringify(kernel));
  const env = {
    JUPYTER_PATH: home,
    JUPYTER_CONFIG_DIR: join(home, "config"),
    JUPYTER_DATA_DIR: join(home, "data"),
    JUPYTER_RUNTIME_DIR: join(home, "runtime"),
  };
  return { python, env };
}

/**
 * The Deno that is running, or else one from npm. It is the binary itself: were the kernel started through npm's
 * wrapper, Interrupt would kill the wrapper.
 */
function denoBinary(): string {
  if (process.versions.deno) return process.execPath;
  const printPath = `npx -y ${DENO} eval --no-config -p process.execPath`;
  return execSync(printPath, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

/** Runs a program to its end. */
export async function succeed(program: string, args: string[], env?: Record<string, string>): Promise<void> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, cwd: PROJECT, stdio: "inherit" });
  const [code, signal] = await once(child, "exit");
  if (code !== 0) throw new Error(`${[program, ...args].join(" ")} ended with ${signal ?? `code ${code}`}`);
}
