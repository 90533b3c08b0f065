import process from "node:process";
import type { Transfer } from "../models/download.ts";
import type { Progress } from "../models/session.ts";
import { percent } from "../text/numbers.ts";

/** A job's progress, ready to show. */
export interface Bar {
  label: string;
  /** From 0 to 1. */
  share: number;
  detail: string;
}

/** The bar for a download or a conversion. */
export function transferBar({ label, bytes, total }: Transfer): Bar {
  const megabytes = (n: number) => Math.ceil(n / 1e6).toLocaleString("en");
  return {
    label,
    share: total ? Math.min(1, bytes / total) : 0,
    detail: `${megabytes(bytes)}${total ? `/${megabytes(total)}` : ""} MB`,
  };
}

/** The bar for a run's progress. */
export function progressBar({ label, done, total, mean }: Progress): Bar {
  return {
    label,
    share: done / total,
    detail: `${done}/${total}${mean === undefined ? "" : `, ${percent(mean)} so far`}`,
  };
}

/** Standard error, with a bar on its last line. In a log, where no line can be redrawn, the bar comes now and then. */
export class Terminal {
  #drawn = -Infinity;

  say(text: string): void {
    this.clear();
    console.error("%s", printable(text));
  }

  bar({ label, share, detail }: Bar): void {
    const live = process.stderr.isTTY;
    if (live && share === 1) return this.clear();
    if (performance.now() - this.#drawn < (live ? 100 : 10_000)) return;
    this.#drawn = performance.now();
    const text = `[${"#".repeat(Math.floor(20 * share)).padEnd(20, ".")}] ${printable(label)} ${detail}`;
    process.stderr.write(live ? `\r\x1b[K${text.slice(0, 79)}` : `${text}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}

/** Without the control characters by which a model's text could command a terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "");
}
