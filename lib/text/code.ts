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

/** Comments, which are passed over, and then texts, templates and patterns. */
const LITERALS =
  /\/\/.*|\/\*[^]*?\*\/|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`((?:\\[^]|[^`\\])*)`|(?<=(?:[(,=:!&|?[>]|return)\s{0,80})\/((?:\\.|[^/\\\n])+)\//g;

/**
 * A mark of a function, or of a list of functions and texts, whatever their layout. Each runtime prints a function in
 * its own way, so the mark of a user's function begins with the runtime's name. Deno's has none, as in format 1.
 * Its hash leaves out all spaces, so it ends with a second one, of the texts in the code just as they are.
 */
export function codeOf(code: unknown): string | undefined {
  if (code === undefined) return undefined;
  const own = [code].flat().filter((part) => part !== undefined && !pinned.has(part as object));
  const parts = [code].flat().map((part) => pinned.get(part as object) ?? part);
  const hash = digest(parts.join().replace(/[\s;]+/g, "")).slice(0, 12);
  const mark = own.length === 0 ? hash : `${hash}.${digest(own.flatMap(textsIn)).slice(0, 6)}`;
  const isPrinted = own.some((part) => typeof part === "function");
  if (!isPrinted || process.versions.deno) return mark;
  return `${process.versions.bun ? "Bun" : "Node"}:${mark}`;
}

function textsIn(part: unknown): string[] {
  if (typeof part !== "function") return [String(part)];
  return [...String(part).matchAll(LITERALS)].map((match) => match.slice(1).join("")).filter(Boolean);
}

/** The parts of a mark. Format 1 once had no `texts`. */
export interface FunctionMark {
  runtime: string;
  hash: string;
  texts?: string;
}

/** A value as a mark, if it is one. Marks of two runtimes that differ may still be of the same code. */
export function readMark(value: unknown): FunctionMark | undefined {
  const match = typeof value === "string" && value.match(/^(?:(Node|Bun):)?([0-9a-f]{12})(?:\.([0-9a-f]{6}))?$/);
  return match ? { runtime: match[1] ?? "Deno", hash: match[2], texts: match[3] } : undefined;
}
