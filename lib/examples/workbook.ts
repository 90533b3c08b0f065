// An xlsx workbook as a spreadsheet shows it. read-excel-file gives the values, and knows no format or hidden sheet.
import { readFile } from "node:fs/promises";
import { checkWorkbook, columnNumber } from "./limits.ts";
import type { Reading } from "./reading.ts";
import { fromGrid, headerIndex, noHeader, type Row } from "./table.ts";

/** Gives the text of a part of the archive, or nothing if it has none of that name. */
type Parts = (name: string) => string;

/** Reads the sheet that is named, or else the first visible one that has the columns. */
export async function readWorkbook(file: string, reading: Reading): Promise<Row[]> {
  const { wanted, choices: { sheet: asked } } = reading;
  const { default: readSheets } = await import("read-excel-file/node");
  const { strFromU8, unzipSync } = await import("fflate");
  const bytes = await readFile(file);
  if (String.fromCharCode(...bytes.subarray(0, 2)) !== "PK") {
    throw new Error("it is not an xlsx workbook, or it has a password. Save it again as xlsx or CSV");
  }
  await checkWorkbook(bytes);
  const parts: Parts = (path) => strFromU8(unzipSync(bytes, { filter: ({ name }) => name === path })[path] ?? []);
  const listed = await elements(parts("xl/workbook.xml"), "sheet");
  const sheets = (await readSheets(bytes)).map(({ sheet: name, data }) => {
    const entry = listed.find((one) => one.name === name) ?? {};
    const id = Object.entries(entry).find(([key]) => key.endsWith(":id"))?.[1];
    return { name, id, grid: data as unknown[][], isHidden: /hidden/i.test(entry.state ?? "") };
  });
  const names = (some: typeof sheets) => some.map(({ name }) => JSON.stringify(name)).join(", ");
  const eligible = sheets.filter(({ name, isHidden }) => asked === undefined ? !isHidden : name === asked);
  if (eligible.length === 0) throw new Error(`it has no sheet "${asked}". Its sheets are ${names(sheets)}`);
  const fitting = sheets.filter(({ grid }) => headerIndex(grid, wanted) >= 0);
  const [sheet, ...others] = fitting.filter((one) => eligible.includes(one));
  if (!sheet && asked === undefined && fitting.length > 0) {
    throw new Error(`only the hidden sheet ${names(fitting)} has the columns. To read it, name it with --sheet`);
  }
  if (!sheet) throw noHeader(eligible.map(({ grid }) => grid), wanted);
  if (sheet !== fitting[0]) reading.departs();
  if (others.length > 0) {
    reading.notices.add(`The sheet ${names([sheet])} is read, and not ${names(others)}. Choose with --sheet.`);
  }
  const stored = fromGrid(sheet.grid, wanted);
  if (!reading.isSmart) return stored;
  reading.isUntyped = true;
  await format(sheet.grid, parts, sheet.id);
  const shown = fromGrid(sheet.grid, wanted);
  if (shown.some(({ cells }, i) => wanted.some((name) => `${cells[name]}` !== `${stored[i]?.cells[name]}`))) {
    reading.departs();
  }
  return shown;
}

/** The attributes of each element of a name. */
async function elements(xml: string, name: string): Promise<Record<string, string>[]> {
  const { DOMParser } = await import("linkedom");
  const all = new DOMParser().parseFromString(xml || "<none/>", "text/xml").querySelectorAll("*") as Element[];
  return all.filter(({ tagName }) => tagName.replace(/.*:/, "") === name)
    .map(({ attributes }) => Object.fromEntries([...attributes].map(({ name, value }) => [name, value])));
}

/** The two formats that follow the reader's own region, and so say nothing of what the author saw. */
const REGIONAL: Record<string, string> = { 14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm" };

const CELL = /<(?:\w+:)?c\s([^<>]*)>(?:<(?:\w+:)?f\b[^<>]*(?:\/>|>[^<]*<[^<>]*>))?<(?:\w+:)?v>([^<]+)</g;

/** Puts each number of a sheet as its format shows it. One with no format has 15 digits, as in a spreadsheet. */
async function format(grid: unknown[][], parts: Parts, id?: string): Promise<void> {
  const { default: ssf } = await import("ssf");
  const styles = parts("xl/styles.xml");
  const own = (await elements(styles, "numFmt")).map(({ numFmtId, formatCode }) => [numFmtId, formatCode]);
  const codes = { ...REGIONAL, ...Object.fromEntries(own.reverse()) };
  const formats = (await elements(styles.match(/<(\w+:)?cellXfs[^]*cellXfs>/)?.[0] ?? "", "xf"))
    .map(({ numFmtId = "0" }) => codes[numFmtId] ?? Number(numFmtId));
  const date1904 = /date1904="(1|true)"/.test(parts("xl/workbook.xml"));
  const relations = await elements(parts("xl/_rels/workbook.xml.rels"), "Relationship");
  const path = relations.find(({ Id }) => Id === id)?.Target.replace(/^\/?(xl\/)?/, "xl/");
  for (const [, attributes, value] of parts(path ?? "").matchAll(CELL)) {
    const [, letters, row] = attributes.match(/\br="([A-Z]+)(\d+)"/) ?? [];
    const type = attributes.match(/\bt="(\w+)"/)?.[1] ?? "n";
    const cells = grid[Number(row) - 1];
    if (!cells || !["n", "b"].includes(type)) continue;
    const column = columnNumber(letters) - 1;
    const code = formats[Number(attributes.match(/\bs="(\d+)"/)?.[1] ?? 0)] ?? 0;
    const number = Number(value);
    if (type === "b") cells[column] = number ? "TRUE" : "FALSE";
    else if (code === 0 || code === "General") {
      cells[column] = Number.isInteger(number) ? number : +number.toPrecision(15);
    } else cells[column] = shownAs(() => ssf.format(code, number, { date1904 }).trim()) || cells[column];
  }
}

function shownAs(write: () => string): string | undefined {
  try {
    return write();
  } catch {
    return undefined; // The format is one that ssf does not know, so the stored value stands.
  }
}
