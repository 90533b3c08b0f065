import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { PROJECT } from "../models/project.ts";
import { KERNEL_LAUNCHER } from "./kernel-launcher.ts";

const JUPYTERLAB = "jupyterlab==4.6.4";
/** That JupyterLab needs Python 3.10. */
const OLDEST_MINOR = 10;
const DENO = "deno@2.9.6";
/** A notebook's link to the manual opens a page, and not its source. */
const SETTINGS = { "@jupyterlab/docmanager-extension:plugin": { defaultViewers: { markdown: "Markdown Preview" } } };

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
    await install(venv, python, windows ? "python" : "python3");
    await writeFile(installed, "");
  }
  // Without this, Node takes the project's "type" for JupyterLab's own scripts too, and they crash.
  await writeFile(join(venv, "package.json"), JSON.stringify({ type: "commonjs" }));
  const folder = join(home, "kernels", "deno");
  const kernel = {
    argv: [python, join(folder, "launch.py"), denoBinary(), "{connection_file}"],
    interrupt_mode: "message",
    display_name: "Deno",
    language: "typescript",
  };
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "launch.py"), KERNEL_LAUNCHER);
  await writeFile(join(folder, "kernel.json"), JSON.stringify(kernel));
  await mkdir(join(home, "config", "labconfig"), { recursive: true });
  await writeFile(join(home, "config", "labconfig", "default_setting_overrides.json"), JSON.stringify(SETTINGS));
  const env = {
    JUPYTER_PATH: home,
    JUPYTER_CONFIG_DIR: join(home, "config"),
    JUPYTER_DATA_DIR: join(home, "data"),
    JUPYTER_RUNTIME_DIR: join(home, "runtime"),
  };
  return { python, env };
}

/** Installs JupyterLab. An environment that is made for it is removed if that fails, and one that was there is left. */
async function install(venv: string, python: string, system: string): Promise<void> {
  checkPython(system, `Put a newer one on the PATH as ${system}.`);
  if (existsSync(python)) checkPython(python, `Delete ${venv} to have it made again.`);
  const isNew = !existsSync(venv);
  console.error(`Installing ${JUPYTERLAB} in ${venv}`);
  try {
    await succeed(system, ["-m", "venv", venv]);
    await succeed(python, ["-m", "pip", "install", "--quiet", JUPYTERLAB]);
  } catch (error) {
    if (isNew) await rm(venv, { recursive: true, force: true });
    throw error;
  }
}

function checkPython(program: string, remedy: string): void {
  const { stdout, stderr } = spawnSync(program, ["--version"], { encoding: "utf8" });
  const [version, major, minor] = `${stdout}${stderr}`.match(/Python (\d+)\.(\d+)\S*/) ?? [];
  if (Number(major) === 3 && Number(minor) >= OLDEST_MINOR) return;
  const found = version ? `is ${version}` : "was not found";
  throw new Error(`JupyterLab needs Python 3.${OLDEST_MINOR} or later, and ${program} ${found}. ${remedy}`);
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
