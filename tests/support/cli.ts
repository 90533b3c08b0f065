import { join } from "node:path";

export const ROOT = join(import.meta.dirname!, "..", "..");

/** Starts one of the commands directly, so that a signal reaches it. */
export function start(name: string, args: string[], env: Record<string, string> = {}) {
  const options = { stdout: "piped", stderr: "piped", env: { NO_COLOR: "1", OPENAI_API_KEY: "", ...env } } as const;
  return new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", join(ROOT, "lib/cli", `${name}.ts`), ...args],
    ...options,
  }).spawn();
}

export async function finished(child: Deno.ChildProcess) {
  const { code, stdout, stderr } = await child.output(), decoder = new TextDecoder();
  return { code, out: decoder.decode(stdout), err: decoder.decode(stderr) };
}
