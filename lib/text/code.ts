import process from "node:process";
import { digest } from "./digest.ts";

const pinned = new WeakMap<object, string>();

/**
 * Makes one of our functions go by a fixed text in place of its source, so that stored runs still know it after an
 * edit, and on any runtime. Change the text only if runs that used the function must no longer go on.
 */
export function pin<F extends object>(text: string, code: F): F {
  pinned.set(code, text);
  return code;
}

/**
 * A mark of a function, or of a list of functions and texts, whatever their layout. Each runtime prints a function in
 * its own way, so the mark of a user's function begins with the runtime's name. Deno's has none, as in format 1.
 */
export function codeOf(code: unknown): string | undefined {
  if (code === undefined) return undefined;
  const parts = [code].flat().map((part) => pinned.get(part as object) ?? part);
  const mark = digest(parts.join().replace(/[\s;]+/g, "")).slice(0, 12);
  const isPrinted = parts.some((part) => typeof part === "function");
  if (!isPrinted || process.versions.deno) return mark;
  return `${process.versions.bun ? "Bun" : "Node"}:${mark}`;
}

/** A value as a mark, if it is one. Marks of two runtimes that differ may still be of the same code. */
export function readMark(value: unknown): { runtime: string; hash: string } | undefined {
  const match = typeof value === "string" && value.match(/^(?:(Node|Bun):)?([0-9a-f]{12})$/);
  return match ? { runtime: match[1] ?? "Deno", hash: match[2] } : undefined;
}
