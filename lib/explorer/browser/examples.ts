import { block, type Content, type Html, html } from "../../text/html.ts";
import { type PackedCandidate, type PackedRun, type TextId, textOf } from "./data.ts";
import type { Folds } from "./folds.ts";
import { nameOf } from "./wording.ts";
import { endsOf } from "../../text/cut.ts";

/** One candidate's outcome on an example, under a name. */
export interface NamedEvaluation {
  name: string;
  evaluation: number;
}

/** A text from the run. A long one shows its two ends, since an answer tends to come last, and the whole in a fold. */
function excerpt(run: PackedRun, folds: Folds, text: TextId): Content {
  if (text < 0) return html`<span class="quiet">Left out, to keep the page small.</span>`;
  const whole = textOf(run, text);
  if (whole.length <= 300 && whole.split("\n").length <= 6) return html`<bdi class="text">${whole}</bdi>`;
  const ends = whole.length <= 300 ? whole : endsOf(whole, 150, 90).join(" … ");
  return [html`<bdi>${ends}</bdi>`, folds.fold("In full", () => block(whole))];
}

function scoreView(score: number | null): Html {
  if (score === 1) return html`<span class="score right">✓ right</span>`;
  if (score === 0) return html`<span class="score wrong">✗ wrong</span>`;
  return html`<span class="score">${score === null ? "unscored" : Math.floor(1000 * score + 1e-6) / 1000}</span>`;
}

/** An example with its input and target, the replies to it, and any further texts under their names. */
export function exampleView(
  run: PackedRun,
  folds: Folds,
  example: number,
  answers: readonly NamedEvaluation[],
  further: readonly [name: string, text: TextId][] = [],
): Html {
  const { id, input, target } = run.examples[example];
  // deno-fmt-ignore
  const entry = (name: string, content: Content) => html`<dt>${name}</dt><dd>${content}</dd>`;
  const replies = answers.map(({ name, evaluation }) => {
    const { examples, scores, replies, feedback, earlierOutputs } = run.evaluations[evaluation];
    const row = examples.indexOf(example);
    const score = scores[row];
    if (row < 0) return entry(name, html`<span class="quiet">Not asked: its race ended first.</span>`);
    const texts = [
      excerpt(run, folds, replies[row]),
      feedback[row] > 0 && score !== 1 && html`<div class="quiet">${excerpt(run, folds, feedback[row])}</div>`,
      earlierOutputs[row] > 0 &&
      folds.fold(
        run.isApp ? "What the program did" : "What the earlier nodes gave",
        () => block(textOf(run, earlierOutputs[row])),
      ),
    ];
    return entry(name, [scoreView(score), " ", !run.redacted && texts]);
  });
  const others = further.map(([name, text]) => entry(name, excerpt(run, folds, text)));
  // deno-fmt-ignore
  return html`<div class="example"><div><span class="id">${id}</span> ${excerpt(run, folds, input)}</div>
    <dl>${target > 0 && entry("Target", excerpt(run, folds, target))}${replies}${others}</dl></div>`;
}

/** A cell of the grid. */
export function cellView(run: PackedRun, folds: Folds, { id, calibration }: PackedCandidate, example: number): Content {
  const { replies, examples } = run.evaluations[calibration!];
  const isLeftOut = replies[examples.indexOf(example)] < 0;
  return [
    exampleView(run, folds, example, [{ name: nameOf(id), evaluation: calibration! }]),
    isLeftOut && leftOut(run, id),
  ];
}

/** How to see what did not fit. */
export function leftOut({ first }: PackedRun, id: number): Content {
  if (id === first) return null; // It already had the first claim on the room.
  // deno-fmt-ignore
  return html`<p class="quiet">The run is too large for one page to hold all its text. For this candidate's, use
    <code>explore(run, { candidate: ${id} })</code>.</p>`;
}
