// The time that a fresh process takes to import each entry from the source: the median of eleven.
import { execFileSync } from "node:child_process";
import { median } from "simple-statistics";
import { ROOT } from "../support/cli.ts";
import type { Figure } from "./figure.ts";

const ENTRIES = ["reflectory/core", "reflectory/optimizers", "reflectory"];

function milliseconds(entry: string): number {
  const script =
    `const since = performance.now(); await import("${entry}"); console.log(\`\${performance.now() - since}\`)`;
  return Number(execFileSync(Deno.execPath(), ["eval", script], { cwd: ROOT, encoding: "utf8" }));
}

export default function imports(): Figure[] {
  return ENTRIES.map((entry) => {
    const times = Array.from({ length: 11 }, () => milliseconds(entry));
    return { measure: entry, value: `${Math.round(median(times))} ms` };
  });
}
