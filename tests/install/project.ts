// A user's project, made as docs/reference/install.md says.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, globSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { finished, ROOT } from "../support/cli.ts";
import type { Runtime } from "../support/runtimes.ts";
import { toyExamples, toyTask } from "../support/scripted.ts";

type Environment = Record<string, string>;

/** The `reflectory` command, as npm links it. */
export const BIN = "node_modules/.bin/reflectory";

const COMPILER = ["typescript@5.9.3", "@types/node@22.17.2"];

/** Starts a program in a folder. */
export function spawn(cwd: string, [program, ...args]: string[], env: Environment = {}): Deno.ChildProcess {
  const plain = { NO_COLOR: "1", OPENAI_API_KEY: "none", ...env };
  return new Deno.Command(program, { args, cwd, env: plain, stdout: "piped", stderr: "piped" }).spawn();
}

/** Runs a program in a folder, and gives what it printed. It must succeed. */
export async function sh(cwd: string, command: string[], env: Environment = {}): Promise<string> {
  const { code, out, err } = await finished(spawn(cwd, command, env));
  assert.equal(code, 0, `${command.join(" ")}\n${out}${err}`);
  return out.trim();
}

/** Makes a git repository of the files as they stand, committed or not. */
export async function repository(folder: string): Promise<string> {
  const bulky = /^(\.git|\.venv.*|\.jupyter|node_modules|dist|.*\.tgz|data.downloads|outputs|notebooks)$/;
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !bulky.test(relative(ROOT, path)) });
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Test"]]) await sh(folder, [...git, ...args]);
  return folder;
}

/** Packs a fresh clone, and gives the tarball's path. */
export async function tarball(folder: string): Promise<string> {
  const clone = await repository(join(folder, "clone"));
  await sh(clone, [Deno.execPath(), "task", "pack"], { npm_config_prefer_offline: "true" });
  return join(clone, globSync("*.tgz", { cwd: clone })[0]);
}

/** Makes a project with the package, a compiler, a CSV and the programs of ./programs, and gives its path. */
export async function install(folder: string, npmArguments: string[], env: Environment = {}): Promise<string> {
  const project = join(folder, "project");
  const rows = toyExamples().map(({ input, target }) => `${input},${target}`);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  writeFileSync(join(project, "items.csv"), ["text,team", ...rows].join("\n"));
  for (const program of globSync("*", { cwd: join(import.meta.dirname!, "programs") })) {
    copyFileSync(join(import.meta.dirname!, "programs", program), join(project, program));
  }
  await sh(project, ["npm", "install", "--prefer-offline", "--no-audit", ...COMPILER, ...npmArguments], env);
  return project;
}

/** The flags of the main job, on the project's CSV. */
export function jobFlags(url: string, out: string): string[] {
  const examples = ["items.csv", "--input", "text", "--target", "team", "--prompt", toyTask.prompt];
  return [...examples, "--base-url", url, "--model", "scripted", "--iterations", "4", "--json", "--out", out];
}

/** The command line of the main job. */
export function optimize({ command }: Runtime, url: string, out: string): string[] {
  return [...command, BIN, "optimize", ...jobFlags(url, out)];
}
