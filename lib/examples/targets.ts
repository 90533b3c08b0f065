// What the cells of the target columns stand for. That is decided by a whole column, so that all rows read alike.
import { isRecord, structureIn } from "../text/json.ts";
import { assertionTarget, spelledAssertion } from "./assertions.ts";
import { answerIn } from "./chat.ts";
import type { Reading } from "./reading.ts";
import { isBlank, plain, type Row } from "./table.ts";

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
  const readers = names.map((name) => reading.isSmart && typedReader(filled(name), reading) || asText);
  return (cells) => Object.fromEntries(names.map((name, i) => [name, readers[i](cells[name])]));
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

/** A single value stays text. An export may have put each in JSON's quotes, or in a message. */
function singleReader(cells: readonly unknown[], reading: Reading): (cell: unknown) => unknown {
  const unquoted = (cell: unknown) =>
    /^"/.test(`${cell}`) ? (structureIn(`[${cell}]`) as string[] | undefined) : undefined;
  const readers = [
    answerIn,
    (cell: unknown) => typeof cell === "string" && unquoted(cell)?.length === 1 ? unquoted(cell)![0] : undefined,
  ];
  const read = reading.isSmart && cells.length > 0 &&
    readers.find((read) => cells.every((cell) => read(cell) !== undefined));
  if (!read) return asText;
  reading.departs();
  return (cell) => read(cell) ?? "";
}

/** A number whose digits a float keeps. A leading zero makes it a code. */
const NUMBER = /^-?(?!(?:\.?\d){16})(0|[1-9]\d*)(\.\d+)?$/;

/** A field keeps its type. A column of texts has one if every cell spells a number, a truth value or JSON. */
function typedReader(cells: readonly unknown[], reading: Reading): ((cell: unknown) => unknown) | undefined {
  const kinds: ((cell: unknown) => unknown)[] = [
    (cell) =>
      typeof cell === "number" ? cell : NUMBER.test(`${cell}`) && typeof cell !== "object" ? Number(cell) : undefined,
    (cell) => typeof cell !== "object" && /^(true|false)$/i.test(`${cell}`) ? /^t/i.test(`${cell}`) : undefined,
    structureIn,
  ];
  const isSpelled = (cell: unknown) => typeof cell !== "string" || reading.isUntyped;
  const read = kinds.find((read) =>
    cells.every((cell) => (read === structureIn || isSpelled(cell)) && read(cell) !== undefined)
  );
  if (cells.length === 0 || (!read && !cells.some((cell) => ["number", "boolean"].includes(typeof cell)))) {
    return undefined;
  }
  reading.departs();
  if (read) return (cell) => isBlank(cell) ? null : read(cell);
  return (cell) => ["number", "boolean"].includes(typeof cell) ? cell : asText(cell);
}
