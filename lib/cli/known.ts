import { inputKey, type Splits, targetText } from "../examples/example.ts";
import { readExamples } from "../examples/read.ts";
import type { GradedReply } from "../mod.ts";
import { columnsOf } from "./columns.ts";
import { UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";

/** The replies of the file that have a known grade, if the flags name its columns. Those of test rows are left out. */
export async function knownGrades(flags: Flags, { test }: Splits): Promise<GradedReply[] | undefined> {
  const { file, "known-grade": gradeColumn, "known-output": outputColumn } = flags;
  if (gradeColumn === undefined && outputColumn === undefined) return undefined;
  if (file === undefined || gradeColumn === undefined || outputColumn === undefined) {
    throw new UsageError("--known-output and --known-grade go together, and name two columns of the FILE");
  }
  const columns = { ...columnsOf(flags), notify() {} };
  const cellsOf = async (target: string) => {
    const rows = await readExamples(file, { ...columns, target, blankTargets: "skip" });
    return new Map(rows.map(({ id, target }) => [id, targetText(target)]));
  };
  const [outputs, grades] = [await cellsOf(outputColumn), await cellsOf(gradeColumn)];
  const held = new Set(test.map(inputKey));
  const replies = (await readExamples(file, columns)).flatMap((example) => {
    const [output, grade] = [outputs.get(example.id), grades.get(example.id)];
    return output && grade && !held.has(inputKey(example)) ? [{ ...example, output, grade }] : [];
  });
  if (replies.length === 0) throw new Error(`No row outside the test has both ${outputColumn} and ${gradeColumn}.`);
  return replies;
}
