import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Stored JSON, less what is rightly different when it is made anew. A mark of code has gained a second part. A verdict
 * has gained fields, counts the looks of other runs, allows for a rare collapse, and is worded to match.
 */
export function lasting(json: string): unknown {
  return JSON.parse(json, (key, value) => {
    if (key === "verdict") {
      const { candidate, passes, n, unscored, seed, best, gain, calibrationGain, adverse, beneficial } = value;
      return { candidate, passes, n, unscored, seed, best, gain, calibrationGain, adverse, beneficial };
    }
    // The distributions come from jStat, whose last digits are its own.
    if (["low", "high", "p", "holm"].includes(key) && typeof value === "number") return value.toFixed(8);
    return typeof value === "string" ? value.replace(/^([0-9a-f]{12})\.[0-9a-f]{6}$/, "$1") : value;
  });
}

/** Leaves in a folder what the version that wrote `stored` had there before its first request. A fork is made anew. */
export function begin(stored: string, folder: string): void {
  const files = globSync(["**/journal.jsonl", "rewriting/spending.jsonl"], { cwd: stored });
  for (const file of files.filter((file) => !file.startsWith("fork/"))) {
    const [header] = readFileSync(`${stored}/${file}`, "utf8").split("\n");
    mkdirSync(dirname(`${folder}/${file}`), { recursive: true });
    writeFileSync(`${folder}/${file}`, file.endsWith("journal.jsonl") ? `${header}\n` : "");
  }
}
