import { fileURLToPath } from "node:url";
import { resultOf } from "../../bench/child.ts";
import { pythonWith } from "../../bench/python.ts";
import type { Contest, Entry } from "../entrant.ts";
import { serveContest } from "./server.ts";

/** A peer gets this environment and none of the user's: no key, no proxy, no telemetry and no remote lookups. */
export const OFFLINE = {
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  LITELLM_LOCAL_AUTOROUTER_PRESETS: "True",
  LITELLM_LOCAL_BLOG_POSTS: "True",
  LITELLM_LOCAL_POLICY_TEMPLATES: "True",
  LITELLM_MODE: "PRODUCTION", // Otherwise it reads any .env file.
  HF_HUB_OFFLINE: "1",
  DO_NOT_TRACK: "1",
  PYTHONHASHSEED: "0", // A resumed search must make the same requests.
  PYTHONUTF8: "1",
  TQDM_DISABLE: "1",
};

/** Runs a script of this folder against the contest's server, with these pinned packages. */
export async function runPeer(
  contest: Contest,
  script: string,
  requirements: string[],
  settings: Entry["settings"],
): Promise<Entry> {
  const python = await pythonWith(requirements);
  const home = await Deno.makeTempDir({ prefix: "reflectory-arena-" });
  await using server = serveContest(contest);
  try {
    const child = new Deno.Command(python, {
      args: [fileURLToPath(new URL(script, import.meta.url)), server.url, JSON.stringify(settings)],
      cwd: home,
      clearEnv: true,
      env: { ...OFFLINE, HOME: home },
      stdout: "piped",
    }).spawn();
    const entry = await resultOf<Omit<Entry, "settings" | "versions">>(script, child);
    return { ...entry, settings, versions: Object.fromEntries(requirements.map((pin) => pin.split("=="))) };
  } finally {
    await Deno.remove(home, { recursive: true });
  }
}
