import { join } from "node:path";
import type { Input } from "../examples/example.ts";
import type { RunRecord } from "../run/record.ts";
import { replaceFile } from "../store/files.ts";
import { reportPage } from "./report/page.ts";

/**
 * Writes the best prompt to prompt.txt, the messages that carry it to messages.json, and the whole run to a
 * self-contained report.html. For a workflow, messages.json has the messages of each node that calls a model, and
 * prompts.json has the prompts by node. A program makes its own messages, so it gets only prompts.json and the report.
 * Returns their paths.
 */
// deno-lint-ignore require-await
export async function exportRun(run: RunRecord, folder: string = run.folder): Promise<string[]> {
  const { nodes, app } = run.settings.task;
  const json = (value: unknown) => JSON.stringify(value, null, 2) + "\n";
  const messages = (node?: string) => run.messages(blank(run), { node });
  const calls = Object.entries(nodes ?? {}).filter(([, node]) => "prompt" in node);
  const files = {
    ...!app && {
      "prompt.txt": run.best.prompt,
      "messages.json": json(nodes ? Object.fromEntries(calls.map(([name]) => [name, messages(name)])) : messages()),
    },
    ...nodes && { "prompts.json": json(run.best.prompts) },
    "report.html": reportPage(run),
  };
  for (const [name, text] of Object.entries(files)) replaceFile(join(folder, name), text);
  return Object.keys(files).map((name) => join(folder, name));
}

/** An input whose fields hold their own placeholders. */
function blank({ data: { train: [{ input }] } }: RunRecord): Input {
  if (typeof input === "string" || Array.isArray(input)) return "{input}";
  return Object.fromEntries(Object.keys(input).map((name) => [name, `{${name}}`]));
}
