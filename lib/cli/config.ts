import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Example, RunOptions, Task } from "../mod.ts";
import { checkOptions } from "../text/options.ts";

/** What the module of `--config` may give. A flag takes the place of what it says. */
export interface Config extends Partial<Pick<RunOptions, "model" | "reflector" | "optimizer" | "budget" | "test">> {
  task?: Partial<Task>;
  metric?: Task["metric"];
  /** In place of a FILE. */
  examples?: readonly Example[];
}

/** Runs the user's module, and gives its default export, or else its named ones. */
export async function readConfig(file?: string): Promise<Config> {
  if (file === undefined) return {};
  const module = await import(pathToFileURL(resolve(file)).href).catch((cause) => {
    const advice = cause?.code === "ERR_UNKNOWN_FILE_EXTENSION" ? ". Use Node 22.18 or later, or a .mjs file" : "";
    throw new Error(`Cannot load the config in ${file}: ${cause?.message ?? cause}${advice}`, { cause });
  });
  const config: Config = module.default ?? { ...module };
  const names = ["task", "metric", "examples", "model", "reflector", "optimizer", "budget", "test"] as const;
  checkOptions(`The config in ${file}`, config, names);
  return config;
}
