import { spawnSync } from "node:child_process";
import { lacks } from "./needs.ts";

/** A program that runs JavaScript. */
export interface Runtime {
  name: string;
  /** What comes before a script's path. */
  command: string[];
}

/** The binary behind the first of these commands that is new enough. A signal sent to a wrapper would not reach it. */
function find(...commands: string[]): string | undefined {
  const print =
    "[major, minor] = process.versions.node.split('.'); major * 1000 + +minor >= 22017 ? process.execPath : ''";
  return commands.map((command) => spawnSync(command, ["-p", print], { encoding: "utf8" }).stdout?.trim()).find(
    Boolean,
  );
}

// The oldest Node that is supported comes first, since it lacks the most.
const node = find("node22", "node");
const bun = find("bun");

export const DENO: Runtime = { name: "Deno", command: [Deno.execPath(), "run", "-A"] };

/** Those of Node, Bun and Deno that are here. */
export const RUNTIMES: Runtime[] = [
  ...lacks("Node 22.17 or later, on PATH as node or node22", node) ? [] : [{ name: "Node", command: [node!] }],
  ...lacks("Bun, on PATH", bun) ? [] : [{ name: "Bun", command: [bun!] }],
  DENO,
];

/** Each runtime, with the one after it. */
export const IN_TURN: [Runtime, Runtime][] = RUNTIMES.map((one, i) => [one, RUNTIMES[(i + 1) % RUNTIMES.length]]);
