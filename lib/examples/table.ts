/** A row of a file, and where a user would find it. */
export interface Row {
  place: string;
  cells: Readonly<Record<string, unknown>>;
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
    return [{ place: place(i), cells: pick(columns, (k) => values[k]) }];
  });
  if (rows.length > 0) columnsAmong([...names], wanted);
  return rows;
}

/** The names that may stand for wanted columns, none of which may be missing. */
export function columnsAmong(names: string[], wanted: string[]): string[] {
  if (wanted.some((name) => !has(names, name))) throw missingColumn(names, wanted);
  return names.filter((name) => has(wanted, name));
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
    return [{ place: `row ${i + 1}`, cells: pick(columns, (k) => tidy(row[k])) }];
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

function has(header: readonly unknown[], name: string): boolean {
  return header.some((cell) => columnKey(cell) === columnKey(name));
}

function positions(header: readonly unknown[], wanted: string[]): [string, number][] {
  return wanted.map((name) => {
    const alike = [...header.keys()].filter((i) => columnKey(header[i]) === columnKey(name));
    const exact = alike.filter((i) => header[i] === name);
    if (alike.length > 1 && exact.length !== 1) throw new Error(`it has ${alike.length} columns called "${name}"`);
    return [name, exact[0] ?? alike[0]];
  });
}

function pick(columns: [string, number][], cell: (i: number) => unknown): Row["cells"] {
  return Object.fromEntries(columns.map(([name, i]) => [name, cell(i)]));
}
