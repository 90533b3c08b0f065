import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Estimate } from "../run/estimate.ts";
import type { Watch } from "../run/events.ts";
import { RunRecord, type RunScreen } from "../run/record.ts";
import { readWhole, replaceFile, writeWhole } from "../store/files.ts";
import { Journal } from "../store/journal.ts";
import { linesOf } from "../store/lines.ts";
import { cellSchema, placeOf, type StudyCell } from "./grid.ts";
import { redacted } from "./redact.ts";

/** A run of a study. */
export interface StudyRun extends StudyCell {
  run: RunRecord;
}

/** Where a study and its runs show themselves. */
export interface StudyScreen extends RunScreen {
  /** Lets a study display itself. */
  presentStudy(study: StudyRecord): void;
  /** Starts a view of a study at work, under its estimate. */
  follow(study: StudyRecord, estimate: Estimate): Watch;
}

const INDEX = "study.json";
const indexSchema = z.object({ format: z.literal(1), runs: z.array(cellSchema).min(1) });

/** A study as far as its folder tells, which needs no model to read. */
export class StudyRecord {
  constructor(readonly folder: string, readonly runs: readonly StudyRun[], screen: StudyScreen) {
    screen.presentStudy(this);
  }

  /** The study that is in a folder. */
  static read(folder: string, screen: StudyScreen): StudyRecord {
    const file = join(folder, INDEX);
    if (!existsSync(file)) throw new Error(`There is no study in ${folder}: it has no ${INDEX}`);
    const cells = readWhole(file, indexSchema).runs;
    const open = (cell: StudyCell) => new RunRecord(Journal.read(join(folder, placeOf(cell))), screen);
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
export function writeIndex(folder: string, cells: readonly StudyCell[]): void {
  writeWhole(join(folder, INDEX), indexSchema.parse({ format: 1, runs: cells }));
}
