// What a run has told its user that bears on the result. It is apart from the journal, as it depends on caps and servers.
import { join } from "node:path";
import { z } from "zod";
import { appendLines, readLines } from "./lines.ts";

/** Their file, in a run's folder. */
export const NOTICES = "notices.jsonl";

const noticeSchema = z.object({
  message: z.string(),
  /** Set if it says why the search stopped after this iteration. It then holds only until the search goes on. */
  stoppedAt: z.int().optional(),
});

type Notice = z.infer<typeof noticeSchema>;

function read(folder: string, repair?: boolean): Notice[] {
  return readLines(join(folder, NOTICES), (line) => noticeSchema.parse(line), repair);
}

/** The notices that still hold for a run that has made so many iterations. */
export function readNotices(folder: string, iterations: number): string[] {
  const all = read(folder);
  const stop = stopIn(all, iterations);
  return all.filter(({ stoppedAt, message }) => stoppedAt === undefined || message === stop)
    .map(({ message }) => message);
}

/** Why a cap stopped the search, if one did and the search has not gone on. */
export function readStop(folder: string, iterations: number): string | undefined {
  return stopIn(read(folder), iterations);
}

function stopIn(notices: readonly Notice[], iterations: number): string | undefined {
  return notices.findLast(({ stoppedAt }) => stoppedAt === iterations)?.message;
}

/** Stores a notice, unless it is there. The caller holds the run's lock. */
export function storeNotice(folder: string, notice: Notice): void {
  if (!read(folder, true).some(({ message }) => message === notice.message)) {
    appendLines(join(folder, NOTICES), [notice]);
  }
}
