import { join } from "node:path";
import { briefEstimate, diagnosisView } from "../display/diagnosis.ts";
import { inputText } from "../examples/example.ts";
import { total } from "../models/meter.ts";
import { History } from "../optimizers/history.ts";
import { request } from "../program/layout.ts";
import { asksModel } from "../program/nodes.ts";
import { diagnosis } from "../run/diagnose.ts";
import { estimate } from "../run/estimate.ts";
import { opening } from "../run/extension.ts";
import { checkSame } from "../run/reopen.ts";
import { headerOf } from "../run/setup.ts";
import { Journal } from "../store/journal.ts";
import type { OptimizeJob } from "./job.ts";

/** What a job would send first and cost, as data and as text. It sends nothing, and begins no run. */
export function dryRun({ folder, options }: OptimizeJob): { data: object; text: string } {
  const stored = Journal.headerIn(folder);
  const { setup } = opening(folder, options, join(folder, "replies.sqlite"));
  const journal = stored && !options.regrade ? Journal.read(folder) : undefined;
  if (journal) checkSame(folder, journal.header, headerOf(setup));
  const cost = estimate(
    setup,
    journal ?? { history: new History([]), spent: total([]) },
    Boolean(journal?.tests.length),
  );
  const found = diagnosis(setup);
  if (setup.program.app) {
    const text = ["A program makes its own requests.", briefEstimate(cost, setup.data), diagnosisView(found).text];
    return { data: { estimate: cost, oddities: found.oddities }, text: text.join("\n") };
  }

  const [example] = setup.data.calibration;
  const node = Object.values(setup.program.nodes).find(asksModel)!;
  const outputs = Object.fromEntries(node.needs.map((need) => [need, `{${need}}`]));
  const { messages, ...settings } = request(node, node.prompt, { ...example, outputs });
  const parts = [
    `The first request, for example ${example.id}:`,
    ...messages.map((message) => `--- ${message.role}\n${inputText([message]).slice(message.role.length + 2)}`),
    ...Object.entries(settings).flatMap(([name, value]) =>
      value === undefined ? [] : `--- ${name}\n${JSON.stringify(value)}`
    ),
    ...example.target === undefined ? [] : [`--- the target, which is not sent\n${JSON.stringify(example.target)}`],
    `\nIt is scored by ${setup.program.metric.name}. ${briefEstimate(cost, setup.data)}`,
    diagnosisView(found).text,
  ];
  const data = { request: { messages, ...settings }, target: example.target, estimate: cost, oddities: found.oddities };
  return { data, text: parts.join("\n") };
}
