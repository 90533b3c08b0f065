import { join } from "node:path";
import { constraintsMet } from "../../lib/benchmarks/graders/ifbench.ts";

interface Prompt {
  key: string;
  prompt: string;
  instruction_id_list: string[];
  kwargs: Record<string, unknown>[];
}

interface Verdicts {
  prompt: string;
  response: string;
  follow_instruction_list: boolean[];
}

/** Compares our verdict on each constraint with the one that IFBench's authors stored for their sample replies. */
export async function agreement(
  dataFolder: string,
): Promise<{ check: string; agreed: number; total: number; required: number; disagreements: string[] }[]> {
  const read = async <T>(name: string): Promise<T[]> =>
    (await Deno.readTextFile(join(dataFolder, "ifbench", name))).split("\n").filter(Boolean).map((line) =>
      JSON.parse(line)
    );
  // The verdicts belong to the first release of the prompts, and carry no key.
  const prompts = new Map((await read<Prompt>("IFBench_test.2025-07.jsonl")).map((row) => [row.prompt, row]));
  const results = [];
  for (const mode of ["strict", "loose"]) {
    const metric = constraintsMet({ loose: mode === "loose" }), disagreements: string[] = [];
    let total = 0;
    for (const [line, stored] of (await read<Verdicts>(`eval_results_${mode}.jsonl`)).entries()) {
      const row = prompts.get(stored.prompt);
      if (!row) throw new Error(`Line ${line + 1} of the ${mode} verdicts matches no IFBench prompt`);
      for (const [i, id] of row.instruction_id_list.entries()) {
        const example = { id: row.key, input: row.prompt, target: [{ id, args: row.kwargs[i] }] };
        const met = (await metric.score(stored.response, example)).score === 1;
        total++;
        if (met === stored.follow_instruction_list[i]) continue;
        disagreements.push(`${row.key} ${id}: ${met ? "met here, stored as failed" : "failed here, stored as met"}`);
      }
    }
    const agreed = total - disagreements.length;
    results.push({ check: `IFBench ${mode} verdicts`, agreed, total, required: 0.98, disagreements });
  }
  return results;
}
