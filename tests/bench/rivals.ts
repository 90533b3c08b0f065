// The other optimizers, each in a process of its own.
import { fileURLToPath } from "node:url";
import { resultOf, start } from "./child.ts";
import type { Point } from "./ours.ts";
import { SLOTS, type Terms } from "./pool.ts";
import { PYTHON } from "./python.ts";
import { SEED_PROMPT, world } from "./world.ts";

/** There are 20 proposals in all, and so many of them in each iteration. */
function order(url: string, { kind, seed }: Terms, proposals = 1) {
  const { train, calibration } = world(kind, seed).data;
  return {
    url,
    seed,
    data: { train, calibration },
    prompt: SEED_PROMPT,
    iterations: 20 / proposals,
    proposals,
    threads: SLOTS,
  };
}

/** What a client is told. */
export type Order = ReturnType<typeof order>;

export function runGepa(url: string, terms: Terms, proposals = 1) {
  const args = [
    fileURLToPath(new URL("gepa_client.py", import.meta.url)),
    JSON.stringify(order(url, terms, proposals)),
  ];
  return resultOf<Point[]>("gepa", new Deno.Command(PYTHON, { args, stdout: "piped" }).spawn());
}

/** Ax sends one request at a time, so all its runs share a process. */
export function runAx(runs: { url: string; terms: Terms }[]) {
  const args = runs.map(({ url, terms }) => JSON.stringify(order(url, terms)));
  return resultOf<Omit<Point, "calls">[]>("Ax", start(import.meta.resolve("./ax_client.ts"), args));
}
