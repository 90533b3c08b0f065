import { markingOf } from "../../analysis/failures.ts";
import { explorerView } from "../../explorer/explore.ts";
import type { RunRecord } from "../../run/record.ts";
import { readAblations } from "../../store/sentence-results.ts";
import { block, card, type Content, fold, html, line } from "../../text/html.ts";
import { ablationView } from "../ablation.ts";
import { runView } from "../run.ts";
import { stepSummary, stepView } from "../step.ts";
import { verdictFigures } from "../verdict.ts";
import { failuresView } from "./failures.ts";
import { LongTexts } from "./long-texts.ts";
import { overview } from "./overview.ts";

// The filter turns a chart's white into the dark page's own colour, and keeps its hues.
const STYLE = `:root { color-scheme: light dark }
  body { font: 15px system-ui, sans-serif; max-width: 860px; margin: 1.5em auto; padding: 0 1em; overflow-wrap: break-word }
  h1 { font-size: 1.5em; margin: 0 }
  td { max-width: 24em }
  details[open] { padding-left: 0.6em; border-left: 2px solid #8884 }
  .overview { display: grid; grid-template-columns: 12em minmax(0, 1fr); line-height: 1.45; margin: 1em 0 2em }
  .overview dt, .overview dd { margin: 0; padding: 4px 0; border-top: 1px solid #8884 }
  .overview dt { font-weight: bold; padding-top: 10px }
  .change { max-height: 13em; overflow: auto; margin-bottom: 6px }
  @media (max-width: 640px) { .overview { display: block } .overview dd { border: 0; padding-top: 0 } }
  @media (prefers-color-scheme: dark) { img { filter: invert(0.93) hue-rotate(180deg) } }`;

/** Past this many steps or candidates, steps in full would make a page of tens of megabytes. */
const IN_FULL = 200;

/** A whole run as one page, which needs no other file. */
export function reportPage(run: RunRecord): string {
  const { verdict, settings, data } = run;
  const sizes =
    `${data.train.length} training, ${data.calibration.length} calibration and ${data.test.length} test examples`;
  const marking = markingOf(run);
  const texts = new LongTexts();
  const body = [
    overview(run, marking),
    verdict && card("The verdict in figures", verdictFigures(verdict)),
    texts.lifted(failuresView(marking)),
    runView(run, true).html,
    explorerView(run).html,
    (["attribution", "pruning"] as const).flatMap((kind) => readAblations(run.folder, kind).slice(-1))
      .map((result) => ablationView(result).html),
    card("Steps", steps(run, texts)),
    card(
      "Settings",
      line(`Scored by ${settings.metric.name}, on ${sizes}.`),
      fold("All settings", block(JSON.stringify(settings, null, 2))),
    ),
    texts.script(),
  ];
  // deno-fmt-ignore
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1"><title>Reflectory report</title>
    <style>${STYLE}</style></head><body><h1>Reflectory report</h1><p dir="auto">${settings.task.description}</p>${body}</body></html>`.markup;
}

function steps(run: RunRecord, texts: LongTexts): Content {
  const { steps, candidates } = run;
  return Math.max(steps.length, candidates.length) <= IN_FULL
    ? steps.map((step) => fold(stepSummary(step), texts.lifted(stepView(step, run, "").html)))
    : fold("Each step in a line. The explorer has the details.", steps.map((step) => line(stepSummary(step))));
}
