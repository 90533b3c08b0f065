import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { RunRecord } from "../run/record.ts";
import type { Screen } from "../run/screen.ts";
import { readWhole, replaceFile, writeWhole } from "../store/files.ts";
import { Journal } from "../store/journal.ts";
import { linesOf } from "../store/lines.ts";
import { type Cell, cellSchema, placeOf } from "./grid.ts";
import { redacted } from "./redact.ts";

/** A run of a study. */
export interface Member extends Cell {
  run: RunRecord;
}

const INDEX = "study.json";
const indexSchema = z.object({ format: z.literal(1), runs: z.array(cellSchema).min(1) });

/** A study as far as its folder tells, which needs no model to read. */
export class StudyRecord {
  constructor(readonly folder: string, readonly runs: readonly Member[], screen: Screen) {
    screen.present(this, { kind: "study", study: this });
  }

  /** The study that is in a folder. */
  static read(folder: string, screen: Screen): StudyRecord {
    const file = join(folder, INDEX);
    if (!existsSync(file)) throw new Error(`There is no study in ${folder}: it has no ${INDEX}`);
    const cells = readWhole(file, indexSchema).runs;
    const open = (cell: Cell) => new RunRecord(Journal.read(join(folder, placeOf(cell))), screen);
    return new StudyRecord(folder, cells.map((cell) => ({ ...cell, run: open(cell) })), screen);
  }

  /**
   * Writes a copy to share, which `loadStudy()` reads. It has the ids, scores, costs and prompts, with no example,
   * evidence or reply, and with the spans that a prompt took from examples masked.
   */
  // deno-lint-ignore require-await
  async save(folder: string): Promise<void> {
    const copies = this.runs.map((member) => ({ ...member, place: join(folder, placeOf(member)) }));
    const own = copies.find(({ place }) =>
      existsSync(join(place, "journal.jsonl")) && !Journal.read(place).header.redacted
    );
    if (own) throw new Error(`Cannot save the study to ${folder}: that would replace the run in ${resolve(own.place)}`);
    for (const { run, place } of copies) {
      replaceFile(join(place, "journal.jsonl"), linesOf(redacted(run)));
      replaceFile(join(place, "spending.jsonl"), linesOf([run.spent]));
    }
    writeIndex(folder, this.runs);
  }
}

/** Lists the runs of a study in its folder. */
export function writeIndex(folder: string, cells: readonly Cell[]): void {
  writeWhole(join(folder, INDEX), indexSchema.parse({ format: 1, runs: cells }));
}
