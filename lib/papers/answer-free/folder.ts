// Whose an experiment's folder is, so that nothing in it is lost.
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../../store/files.ts";
import { FILE, type Finding, type Findings, readFindings, writeFindings } from "./findings.ts";
import type { RewritingSetup } from "./options.ts";
import { questionOf } from "./prepare.ts";

/** The folders of version 0.1.0 lack this file. */
const RULES = "rules.json";

/** Refuses a folder that holds other work. It says whether version 0.1.0 began the experiment there. */
export function claimFolder(folder: string, setup: RewritingSetup): { former: boolean } {
  const has = (file: string) => existsSync(join(folder, file));
  const other = has("journal.jsonl") || has("study.json")
    ? "a run or a study"
    : has(FILE) && otherness(readFindings(folder), setup);
  if (other) {
    throw new Error(`${folder} holds ${other}. Use a new folder; a shared 'cache' spares the replies in common.`);
  }
  if (!has(RULES) && !has(FILE) && !has("spending.jsonl")) writeWhole(join(folder, RULES), { rules: 2 });
  return { former: !has(RULES) };
}

function otherness(stored: Findings, setup: RewritingSetup): string | undefined {
  for (const role of ["rewriter", "remover", "judge"] as const) {
    const name = stored[role] ?? stored.rewriter;
    if (name !== setup[role].name) return `another experiment, whose ${role} is ${name}`;
  }
  const asked = new Set(
    Object.values(setup.datasets).flatMap(({ examples }) => examples.map((one) => questionOf(one).question)),
  );
  if (stored.questions.some(({ texts }) => texts && asked.has(texts.question))) return undefined;
  return stored.questions.some(({ texts }) => texts) ? "another experiment, on other questions" : "a saved experiment";
}

/** Stores findings. If they lack any result of the earlier ones, those move to a folder, which it gives. */
export function replaceFindings(folder: string, findings: Findings): string | undefined {
  const keyOf = ({ dataset, mode, id }: Finding) => JSON.stringify([dataset, mode, id]);
  const now = new Map(findings.questions.map((finding) => [keyOf(finding), finding]));
  const earlier = existsSync(join(folder, FILE)) ? readFindings(folder).questions : [];
  let kept: string | undefined;
  if (!earlier.every((finding) => isWithin(finding, now.get(keyOf(finding))))) {
    for (let n = 1; kept === undefined || existsSync(kept); n++) kept = join(folder, `earlier-${n}`);
    mkdirSync(kept);
    renameSync(join(folder, FILE), join(kept, FILE));
  }
  writeFindings(folder, findings);
  return kept;
}

/** A stage that failed, or an answer that was unscored, is no result. */
function isWithin(was: Finding, now?: Finding): boolean {
  if (was.fate === "failed") return true;
  if (was.fate !== now?.fate || was.texts?.rewritten?.question !== now.texts?.rewritten?.question) return false;
  return Object.entries(was.scores).every(([model, scores]) =>
    Object.entries(scores).every(([condition, score]) =>
      score === null || score === Object(now.scores[model])[condition]
    )
  );
}
