import { plainBox } from "../../../metrics/math/latex.ts";
import { quoted, type Score } from "../../../metrics/metric.ts";

/** LiveBench's olympiad task, which puts formulas back into a proof: 1 less the edit distance per item. */
export function gradeProof(reply: string, gold: string): Score {
  const wanted = gold.split(",").map(whole);
  if (wanted.some(Number.isNaN)) {
    throw new TypeError(`The answer must be integers with commas between them: received ${quoted(gold)}`);
  }
  const given = [answerLine, boxed, lastLine, afterMarker].map((read) => read(reply))
    .find((list) => list.some(Number.isInteger)) ?? [];
  const edits = editDistance(given, wanted);
  const read = given.length > 0
    ? `The answer was read as ${quoted(given.map((n) => Number.isNaN(n) ? "?" : n).join(","))}.`
    : 'No list was found: end with "Answer:" and the numbers, with commas between them.';
  const fault = `The right answer is ${quoted(wanted.join(","))}, ${edits} ${edits === 1 ? "edit" : "edits"} away.`;
  const score = 1 - edits / Math.max(given.length, wanted.length);
  return { score, feedback: edits === 0 ? `Right. ${read}` : `${read} ${fault}` };
}

/** A piece that is no integer is NaN, which keeps its place and matches nothing. */
function whole(text: string): number {
  return /^[-+]?\d+$/.test(text.trim()) ? Number(text) : NaN;
}

function answerLine(reply: string): number[] {
  const lines = reply.split("\n");
  const at = lines.findLastIndex((line) => /answer:/i.test(line));
  if (at < 0) return [];
  const plain = (text: string) => text.replace(/\*\*|\./g, "").trim();
  const list = plain(lines[at].split(/answer:/i).at(-1)!) || plain(lines[at + 1] ?? "");
  return list.split(",").map((piece) => whole(piece.trim().split(" ").at(-1)!.replace(/boxed|[${}\\<>]/g, "")));
}

function boxed(reply: string): number[] {
  return reply.includes("\\boxed") ? plainBox(reply)?.split(",").map(whole) ?? [] : [];
}

function lastLine(reply: string): number[] {
  return reply.trim().split("\n").at(-1)!.split(",").flatMap((piece) => piece.match(/\d+/)?.map(Number) ?? []);
}

function afterMarker(reply: string): number[] {
  const pieces = reply.split(/answer:/i).at(-1)!.split(",");
  const last = pieces.findIndex((piece, i) => i > 0 && !/^\d+$/.test(piece.trim()));
  return pieces.slice(0, last < 0 ? undefined : last + 1).flatMap((piece) => piece.match(/\d+/)?.map(Number) ?? []);
}

function editDistance(a: readonly number[], b: readonly number[]): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (const item of a) {
    const next = [row[0] + 1];
    b.forEach((other, j) => next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(item !== other))));
    row = next;
  }
  return row[b.length];
}
