import type { Marking } from "../../analysis/failures.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { promptsDiff } from "../../output/diff.ts";
import { isScored } from "../../program/outcome.ts";
import { withoutTurns } from "../../program/turns.ts";
import { demonstrationsOf } from "../../run/candidates.ts";
import { type RunRecord, testOf } from "../../run/record.ts";
import { badge, type Content, type Html, html, line } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import { spending, tokensOf, turnsNotice } from "../run.ts";
import { findingBadge, noticeLines } from "../verdict.ts";

/** The first screen of a report: a colleague's questions, each with its answer. */
export function overview(run: RunRecord, marking: Marking): Html {
  const answers = {
    "Is it real?": finding(run),
    "What changed?": change(run),
    "What does a call cost?": cost(run),
    "What still fails?": remaining(run, marking),
    "How did it end?": ending(run),
  };
  const entries = Object.entries(answers).map(([question, answer]) =>
    html`
      <dt>${question}</dt>
      <dd>${answer}</dd>
    `
  );
  return html`<dl class="overview">${entries}</dl>`;
}

function finding({ verdict, caveats, stop }: RunRecord): Content {
  const notices = noticeLines((verdict?.notices ?? caveats).filter((notice) => notice !== stop));
  if (!verdict) return [line(badge("not tested", "plain"), " A calibration gain is not yet a gain."), notices];
  return [line(findingBadge(verdict), ` ${verdict.sentence}`), verdict.inUse && line(verdict.inUse.sentence), notices];
}

function change({ best, candidates }: RunRecord): Content {
  const [seed] = candidates;
  if (best.id === 0) return line("Nothing. The result is the seed, the prompt that the run began with.");
  const shown = best.turns > 0 ? 0 : best.demonstrations?.length ?? demonstrationsOf(candidates, best.id).size;
  return [
    line(
      `The seed, the prompt that the run began with, has ${counted(seed.words, "word")}. The result has ${best.words}`,
      shown > 0 && `, with ${counted(shown, "training example")} among them`,
      `. ${turnsNotice(best)}`,
    ),
    html`<div class="change" tabindex="0">${promptsDiff(withoutTurns(seed.prompts), withoutTurns(best.prompts))}</div>`,
  ];
}

function cost(run: RunRecord): Content {
  const [before, after] = [tokensOf(run, "seed"), tokensOf(run, "best")];
  if (!before || !after) return line(run.verdict ? "The test has no count of tokens." : "The test will count that.");
  const both = ({ input, output }: typeof before) =>
    `${counted(input, "token")} in and ${output.toLocaleString("en")} out`;
  return line(`In the test, an example took ${both(after)}.`, run.best.id > 0 && ` Under the seed: ${both(before)}.`);
}

function remaining(run: RunRecord, { answers, failures }: Marking): Content {
  const tested = testOf(run)?.best[0].filter(isScored);
  const wrong = tested?.filter((outcome) => !isSuccess(outcome)).length;
  const [first] = failures;
  const alike = failures.filter(({ kind }) => kind === first.kind).length;
  const doubtful = failures.filter(({ doubtful }) => doubtful).length;
  if (!tested && answers.length === 0) return line("Not known, as the run holds no reply to the result.");
  if (!tested && !first) return line(`Nothing, in the ${counted(answers.length, "example")} that the result has met.`);
  return line(
    tested && `${wrong} of ${counted(tested.length, "test example")} fell short of a full score. `,
    first && [
      alike === failures.length
        ? `The search saw ${counted(alike, "failure")} of one kind: `
        : `Of the ${failures.length} failures that the search saw, the commonest kind has ${alike}: `,
      html`
        <bdi>${first.kind.replace(/\.$/, "")}</bdi>.
      `,
      doubtful > 0 && `${counted(doubtful, "target")} may be wrong. `,
      "The list is below.",
    ],
  );
}

function ending({ stop, failure, iterations, spent }: RunRecord): Content {
  return [
    failure === undefined
      ? line(stop ?? `The search made ${counted(iterations, "iteration")}.`)
      : line(badge("failed", "bad"), ` It stopped after ${counted(iterations, "iteration")}. ${failure}`),
    line(spending(spent)),
  ];
}
