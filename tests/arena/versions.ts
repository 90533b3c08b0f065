import config from "../../deno.json" with { type: "json" };

/** What every cell is run with. */
export const VERSIONS: Record<string, string> = {
  "reflectory": config.version,
  "deno": Deno.version.deno,
  "node-llama-cpp": config.imports["node-llama-cpp"].split("@").at(-1)!,
};
