import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { command, UsageError } from "../../lib/cli/command.ts";
import { againstReferences } from "./references.ts";
import * as ifbench from "./ifbench.ts";
import * as math from "./math.ts";

const HELP = `Prints how often each grader agrees with its reference, and fails if one falls short.

deno task agreement DATA_FOLDER [--python PATH]

  DATA_FOLDER     the reference rows and stored verdicts: see docs/reference/benchmarks.md
  --python PATH   a Python that has tests/agreement/requirements.txt; python3 by default`;

await command("agreement", async () => {
  const options = { python: { type: "string", default: "python3" }, help: { type: "boolean", short: "h" } } as const;
  const { values: { python, help }, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (help) return console.log(HELP);
  const [folder] = positionals;
  if (positionals.length !== 1) throw new UsageError(`Name one folder: received ${positionals.length}`);
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}`);
  await checkPython(python);

  const rows = [
    ...await ifbench.agreement(folder),
    ...await math.agreement(folder),
    ...await math.againstMathVerify(folder, python),
    ...await againstReferences(folder, python),
  ];
  const percent = (share: number) => `${Math.floor(1000 * share + 1e-9) / 10}%`;
  console.log("| Check | Agreed | Share | Required |\n| --- | --- | --- | --- |");
  for (const { check, agreed, total, required } of rows) {
    console.log("%s", `| ${check} | ${agreed} of ${total} | ${percent(agreed / total)} | ${percent(required)} |`);
  }
  for (const { check, disagreements } of rows) {
    if (disagreements.length > 0) console.error("%s", [`\n${check}`, ...disagreements].join("\n  "));
  }
  const short = rows.filter(({ agreed, total, required }) => !(agreed / total >= required));
  if (short.length > 0) throw new Error(`Below the required share: ${short.map(({ check }) => check).join("; ")}`);
});

async function checkPython(python: string): Promise<void> {
  const args = ["-c", "import bm25s, math_verify, scipy, sklearn"];
  const { success, stderr } = await new Deno.Command(python, { args }).output();
  if (success) return;
  const fault = new TextDecoder().decode(stderr).trim().split("\n").at(-1);
  throw new Error(`${fault}. Run: ${python} -m pip install -r tests/agreement/requirements.txt`);
}
