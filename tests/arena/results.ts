// A folder of finished cells, each at TASK/ENTRANT.json.
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Cell } from "./cell.ts";

function fileOf(folder: string, task: string, entrant: string): string {
  return join(folder, task, `${entrant}.json`);
}

export function isFinished(folder: string, task: string, entrant: string): boolean {
  return existsSync(fileOf(folder, task, entrant));
}

/** Writes a cell whole or not at all, with a line for each field. */
export function writeCell(folder: string, cell: Cell): void {
  const file = fileOf(folder, cell.task, cell.entrant);
  const fields = Object.entries(cell).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`);
  Deno.mkdirSync(dirname(file), { recursive: true });
  Deno.writeTextFileSync(`${file}.partial`, `{\n${fields.join(",\n")}\n}\n`);
  Deno.renameSync(`${file}.partial`, file);
}

export function readCells(folder: string): Cell[] {
  if (!existsSync(folder)) return [];
  return globSync("*/*.json", { cwd: folder }).sort().map((name) => {
    const file = join(folder, name);
    try {
      return JSON.parse(Deno.readTextFileSync(file));
    } catch (cause) {
      throw new Error(`Cannot read ${file}: ${(cause as Error).message}. Delete it to run it again.`, { cause });
    }
  });
}
