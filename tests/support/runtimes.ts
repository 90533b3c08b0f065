import { spawnSync } from "node:child_process";
import { lacks } from "./needs.ts";

/** A program that runs JavaScript. */
export interface Runtime {
  name: string;
  /** What comes before a script's path. */
  command: string[];
}

/** The binary behind a command, if it is new enough. A signal sent to a wrapper would not reach it. */
function binaryOf(command: string): string | undefined {
  const print = "JSON.stringify([process.versions.node, process.execPath])";
  const { status, stdout } = spawnSync(command, ["-p", print], { encoding: "utf8" });
  if (status !== 0) return undefined;
  const [version, binary] = JSON.parse(stdout);
  const [major, minor] = version.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 17) ? binary : undefined;
}

// The oldest Node that is supported comes first, since it lacks the most.
const node = binaryOf("node22") ?? binaryOf("node");
const bun = binaryOf("bun");

export const DENO: Runtime = { name: "Deno", command: [Deno.execPath(), "run", "-A"] };

/** Those of Node, Bun and Deno that are here. */
export const RUNTIMES: Runtime[] = [
  ...lacks("Node 22.17 or later, on PATH as node or node22", node) ? [] : [{ name: "Node", command: [node!] }],
  ...lacks("Bun, on PATH", bun) ? [] : [{ name: "Bun", command: [bun!] }],
  DENO,
];

/** Each runtime, with the one after it. */
export const IN_TURN: [Runtime, Runtime][] = RUNTIMES.map((one, i) => [one, RUNTIMES[(i + 1) % RUNTIMES.length]]);
