// What the cells of the target columns stand for. That is decided by a whole column, so that all rows read alike.
import { isRecord, structureIn } from "../text/json.ts";
import { assertionTarget, spelledAssertion } from "./assertions.ts";
import { answerIn } from "./chat.ts";
import type { Reading } from "./reading.ts";
import { isBlank, plain, type Row } from "./table.ts";
import { stepsOf } from "../text/paths.ts";

type Cells = Row["cells"];

/** The function that gives a row's target. It throws what a cell has that cannot be used. */
export function targetReader(
  rows: readonly Row[],
  target: string | readonly string[],
  reading: Reading,
): (cells: Cells) => unknown {
  const names = [target].flat();
  const filled = (name: string) => rows.map(({ cells }) => cells[name]).filter((cell) => !isBlank(cell));
  if (reading.isSmart && names.every((name) => holdsAssertions(name, filled(name), names.length > 1))) {
    reading.departs(`The targets are read as promptfoo's assertions. To compare them as text, give --cells plain.`);
    return (cells) => {
      const given = names.map((name) => cells[name]).filter((cell) => !isBlank(cell));
      return given.length > 0 ? assertionTarget(given) : "";
    };
  }
  if (typeof target === "string") {
    const read = singleReader(filled(target), reading);
    return (cells) => read(cells[target]);
  }
  const readers = names.map((name) => reading.isSmart && typedReader(name, filled(name), reading) || asText);
  const ends = names.map((name) => rows.some(({ roots }) => roots && name in roots) ? stepsOf(name).at(-1)! : name);
  const keys = new Set(ends).size === names.length && !ends.some((end) => /^[-\d*]/.test(end)) ? ends : names;
  return (cells) => Object.fromEntries(names.map((name, i) => [keys[i], readers[i](cells[name])]));
}

/** promptfoo's columns may mix assertions with plain texts. Under any other name, every cell must be one. */
function holdsAssertions(name: string, cells: readonly unknown[], isOneOfSeveral: boolean): boolean {
  const isSpelled = (cell: unknown) => typeof cell === "string" && spelledAssertion(cell) !== undefined;
  if (/^__expected\d*$/.test(name)) return isOneOfSeveral || cells.some(isSpelled);
  if (cells.length === 0) return false;
  const isListed = (cell: unknown) => Array.isArray(cell) && cell.every((item) => isRecord(item) && "type" in item);
  if (/(^|\.)assert$/.test(name)) return cells.every(isListed);
  return cells.every((cell) =>
    isSpelled(cell) && /^(not-)?(i?contains|equals|starts-with|regex)\S*:/.test(cell as string)
  );
}

function asText(cell: unknown): unknown {
  return typeof cell === "string" ? cell.trim() : plain(cell);
}

/** Each gives a cell's value, or nothing if the cell is not of its kind. */
type CellReader = (cell: unknown) => unknown;

/** The first reader that every cell suits. */
function suiting(cells: readonly unknown[], readers: readonly CellReader[]): CellReader | undefined {
  return cells.length === 0 ? undefined : readers.find((read) => cells.every((cell) => read(cell) !== undefined));
}

/** A single value stays text. An export may have put each in JSON's quotes, or in a message. */
function singleReader(cells: readonly unknown[], reading: Reading): CellReader {
  const read = reading.isSmart && suiting(cells, [answerIn, unquoted]);
  if (!read) return asText;
  reading.departs();
  return (cell) => read(cell) ?? "";
}

function unquoted(cell: unknown): string | undefined {
  const list = typeof cell === "string" && cell.startsWith('"') ? structureIn(`[${cell}]`) as string[] : undefined;
  return list?.length === 1 ? list[0] : undefined;
}

/** A field keeps its type. Where a format has none, a column has one if every cell spells it. */
function typedReader(name: string, cells: readonly unknown[], reading: Reading): CellReader | undefined {
  const hasTexts = cells.some((cell) => typeof cell === "string");
  const read = suiting(cells, reading.isUntyped || !hasTexts ? [numberIn, truthIn, structureIn] : [structureIn]);
  const isTyped = (cell: unknown) => typeof cell === "number" || typeof cell === "boolean";
  if (read || cells.some(isTyped)) reading.departs();
  if (read) return (cell) => isBlank(cell) ? null : read(cell);
  if (!reading.isUntyped) return (cell) => isTyped(cell) ? cell : asText(cell);
  const amounts = cells.filter((cell) => numberIn(cell) !== undefined || /^-?[\d.]+,\d+$/.test(`${cell}`));
  if (2 * amounts.length > cells.length) {
    const odd = JSON.stringify(`${cells.find((cell) => numberIn(cell) === undefined)}`.slice(0, 60));
    reading.notices.add(`"${name}" is read as text, since ${odd} is not a plain number, as 1200.5 is.`);
  }
  return undefined;
}

/** A number whose digits a float keeps. A leading zero makes it a code. */
const NUMBER = /^-?(?!(?:\.?\d){16})(0|[1-9]\d*)(\.\d+)?(e[+-]\d\d?)?$/i;

function numberIn(cell: unknown): number | undefined {
  if (typeof cell === "number") return cell;
  const text = typeof cell === "object" ? "" : `${cell}`.normalize("NFKC").replace("−", "-");
  return NUMBER.test(text) ? Number(text) : undefined;
}

function truthIn(cell: unknown): boolean | undefined {
  return typeof cell !== "object" && /^(true|false)$/i.test(`${cell}`) ? /^t/i.test(`${cell}`) : undefined;
}
