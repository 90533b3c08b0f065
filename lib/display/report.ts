import { join } from "node:path";
import type { Input } from "../examples/example.ts";
import { explorerView } from "../explorer/explore.ts";
import type { RunRecord } from "../run/record.ts";
import { readAblations } from "../store/sentence-results.ts";
import { replaceFile } from "../store/files.ts";
import { block, card, type Content, fold, html, line } from "../text/html.ts";
import { ablationView } from "./ablation.ts";
import { runView } from "./run.ts";
import { stepSummary, stepView } from "./step.ts";
import { noticeLines, verdictView } from "./verdict.ts";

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
    "report.html": report(run),
  };
  for (const [name, text] of Object.entries(files)) replaceFile(join(folder, name), text);
  return Object.keys(files).map((name) => join(folder, name));
}

/** An input whose fields hold their own placeholders. */
function blank({ data: { train: [{ input }] } }: RunRecord): Input {
  if (typeof input === "string" || Array.isArray(input)) return "{input}";
  return Object.fromEntries(Object.keys(input).map((name) => [name, `{${name}}`]));
}

const STYLE = `:root { color-scheme: light dark }
  body { font: 15px system-ui, sans-serif; max-width: 860px; margin: 2em auto; padding: 0 1em }
  h1 { font-size: 1.5em }
  td { overflow-wrap: break-word; max-width: 24em }
  details[open] { padding-left: 1em; border-left: 2px solid #8884 }`;

function report(run: RunRecord): string {
  const { verdict, settings, data } = run;
  const sizes =
    `${data.train.length} training, ${data.calibration.length} calibration and ${data.test.length} test examples`;
  const body = [
    verdict
      ? verdictView(verdict).html
      : card("Not tested", line("A calibration gain is not yet a gain."), noticeLines(run.caveats)),
    runView(run).html,
    explorerView(run).html,
    (["attribution", "pruning"] as const).flatMap((kind) => readAblations(run.folder, kind).slice(-1))
      .map((result) => ablationView(result).html),
    card("Steps", steps(run)),
    card(
      "Settings",
      line(`Scored by ${settings.metric.name}, on ${sizes}.`),
      fold("All settings", block(JSON.stringify(settings, null, 2))),
    ),
  ];
  // deno-fmt-ignore
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1"><title>Reflectory report</title>
    <style>${STYLE}</style></head><body><h1>Reflectory report</h1><p>${settings.task.description}</p>${body}</body></html>`.markup;
}

/** Past this many steps or candidates, steps in full would make a page of tens of megabytes. */
const IN_FULL = 200;

function steps(run: RunRecord): Content {
  const { steps, candidates } = run;
  return Math.max(steps.length, candidates.length) <= IN_FULL
    ? steps.map((step) => fold(stepSummary(step), stepView(step, run, "").html))
    : fold("Each step in a line. The explorer has the details.", steps.map((step) => line(stepSummary(step))));
}
