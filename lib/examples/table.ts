import { startOf, valueAt } from "../text/paths.ts";

/** A row of a file, and where a user would find it. */
export interface Row {
  place: string;
  cells: Readonly<Record<string, unknown>>;
  /** For each wanted name that is a path, the cell that it begins in. */
  roots?: Readonly<Record<string, unknown>>;
}

/** How far down a header is looked for. */
export const HEADER_ROWS = 50;

/** Column names match whatever their case and spacing. */
export function columnKey(name: unknown): string {
  return String(name ?? "").normalize("NFKC").toLowerCase().replace(/[\s_\u200B\uFEFF]+/g, " ").trim();
}

/** Whether a cell holds nothing. */
export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
}

/** The wanted columns of some records, under the names that they were asked for by. */
export function fromRecords(records: readonly unknown[], wanted: string[], place: (i: number) => string): Row[] {
  const names = new Set<string>();
  let known: string[] = [];
  let columns = positions(known, wanted); // Most records have the keys of the one before.
  const rows = records.flatMap((record, i) => {
    if (record === undefined || record === null) return [];
    if (typeof record !== "object" || Array.isArray(record)) throw new Error(`${place(i)} is not an object`);
    const keys = Object.keys(record);
    const values = Object.values(record);
    keys.forEach((key) => names.add(key));
    if (values.every(isBlank)) return [];
    if (keys.length !== known.length || keys.some((key, k) => key !== known[k])) {
      [known, columns] = [keys, positions(keys, wanted)];
    }
    return [{ place: place(i), ...pick(columns, (k) => values[k]) }];
  });
  if (rows.length > 0) columnsAmong([...names], wanted);
  return rows;
}

/** The names that may stand for wanted columns, none of which may be missing. */
export function columnsAmong(names: string[], wanted: string[]): string[] {
  if (wanted.some((name) => !has(names, name))) throw missingColumn(names, wanted);
  return names.filter((name) => wanted.some((path) => has([name], path)));
}

/** The index of the header: the first row that names every wanted column, so that titles above it are passed over. */
export function headerIndex(grid: readonly unknown[][], wanted: string[]): number {
  return grid.slice(0, HEADER_ROWS).findIndex((row) => wanted.every((name) => has(row, name)));
}

/** The wanted columns of a sheet. Rows are numbered as a spreadsheet shows them. */
export function fromGrid(grid: readonly unknown[][], wanted: string[]): Row[] {
  const top = headerIndex(grid, wanted);
  const header = grid[top];
  const columns = positions(header, wanted);
  const width = header.length;
  const heading = header.map(columnKey);
  const repeatsHeader = (row: unknown[]) =>
    row.length === width && row.every((cell, k) => columnKey(cell) === heading[k]);
  const tidy = (cell: unknown) => typeof cell === "string" ? cell.replace(/\r\n?/g, "\n").trim() : cell;
  return grid.flatMap((row, i) => {
    if (i <= top || row.every(isBlank) || repeatsHeader(row)) return [];
    if (!row.slice(width).every(isBlank)) {
      throw new Error(
        `row ${i + 1} has ${row.length} cells, and the header ${width}. Quote text that holds a separator`,
      );
    }
    return [{ place: `row ${i + 1}`, ...pick(columns, (k) => tidy(row[k])) }];
  });
}

/** The error for sheets with no header. It lists the row that is most like one. */
export function noHeader(grids: readonly (readonly unknown[][])[], wanted: string[]): Error {
  const rows = grids.flatMap((grid) => grid.slice(0, HEADER_ROWS)).map((row) => row.filter((cell) => !isBlank(cell)));
  const usual = (row: unknown[]) => row.length > 1 ? rows.filter((other) => other.length === row.length).length : 0;
  const likeness = (row: unknown[]) => 1000 * wanted.filter((name) => has(row, name)).length + usual(row);
  const [header] = rows.filter((row) => row.length > 0).sort((a, b) => likeness(b) - likeness(a));
  return header ? missingColumn(header, wanted) : new Error("it is empty");
}

function missingColumn(header: unknown[], wanted: string[]): Error {
  const list = (names: unknown[]) => names.map((name) => JSON.stringify(String(name).trim().slice(0, 60))).join(", ");
  return new Error(
    `it has no column ${list(wanted.filter((name) => !has(header, name)))}. Its columns are ${list(header)}`,
  );
}

/** The column that a name stands for, and the path inside its cells. A column of that very name comes first. */
function locate(header: readonly unknown[], name: string): [column: string, steps: string[]] | undefined {
  return startOf(name, (start) => header.some((cell) => columnKey(cell) === columnKey(start)));
}

function has(header: readonly unknown[], name: string): boolean {
  return locate(header, name) !== undefined;
}

type Position = [name: string, index: number, steps: string[]];

function positions(header: readonly unknown[], wanted: string[]): Position[] {
  return wanted.map((name) => {
    const [column, steps] = locate(header, name) ?? [name, []];
    const alike = [...header.keys()].filter((i) => columnKey(header[i]) === columnKey(column));
    const exact = alike.filter((i) => header[i] === column);
    if (alike.length > 1 && exact.length !== 1) throw new Error(`it has ${alike.length} columns called "${column}"`);
    return [name, exact[0] ?? alike[0], steps];
  });
}

function pick(columns: Position[], cell: (i: number) => unknown): Omit<Row, "place"> {
  const cells = Object.fromEntries(columns.map(([name, i, steps]) => [name, valueAt(cell(i), steps)]));
  const paths = columns.filter(([, , steps]) => steps.length > 0);
  return paths.length > 0 ? { cells, roots: Object.fromEntries(paths.map(([name, i]) => [name, cell(i)])) } : { cells };
}

/** Refuses a path that leads nowhere in any row, and shows what is there. */
export function checkPaths(rows: readonly Row[]): void {
  const [path, cell] = Object.entries(rows[0]?.roots ?? {})
    .find(([name]) => rows.every(({ cells }) => cells[name] === undefined)) ?? [];
  if (!path) return;
  const start = typeof cell === "object"
    ? JSON.stringify(cell, (_, part) => typeof part === "bigint" ? `${part}` : part)
    : cell;
  throw new Error(
    `no row has anything at "${path}". In ${rows[0].place}, that column holds ${`${start}`.slice(0, 200)}`,
  );
}

/** A cell as JSON. A single value becomes text, so that it reads the same from every format. */
export function plain(cell: unknown): unknown {
  if (cell === undefined || cell === null) return "";
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  if (typeof cell !== "object") return String(cell);
  const big = (n: bigint) => Number.isSafeInteger(Number(n)) ? Number(n) : String(n);
  return JSON.parse(JSON.stringify(cell, (_key, value) => typeof value === "bigint" ? big(value) : value));
}
