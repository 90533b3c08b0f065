import { NEGLIGIBLE } from "../ablation/attribute.ts";
import type { Attribution, Pruning, SentenceDecision, SentenceEffect } from "../store/sentence-results.ts";
import { block, card, type Content, html, line, tints, topic, type View } from "../text/html.ts";
import { counted, percent, points } from "../text/numbers.ts";

/** An attribution or a pruning, drawn on the prompt. */
export function ablationView(result: Attribution | Pruning): View {
  return result.kind === "attribution" ? attributionView(result) : pruningView(result);
}

// Only a finding is filled with colour. A mere leaning is underlined, and each has its own sign and words.
const LOOKS = {
  helpful: { sign: "▲ helps", style: `background-color:${tints.good}`, meaning: "the score falls without it" },
  harmful: { sign: "▼ harms", style: `background-color:${tints.bad}`, meaning: "the score rises without it" },
  up: {
    sign: "△ unclear",
    style: "border-bottom:2px dotted rgb(46,160,67)",
    meaning: "it may help, or that may be chance",
  },
  down: {
    sign: "▽ unclear",
    style: "border-bottom:2px dotted rgb(248,81,73)",
    meaning: "it may harm, or that may be chance",
  },
  unclear: { sign: "? unclear", style: "", meaning: "no effect was seen, but these examples cannot rule one out" },
  idle: { sign: "○ idle", style: "opacity:0.65", meaning: `any effect is within ${100 * NEGLIGIBLE} points` },
  required: { sign: "required", style: "", meaning: "it holds a placeholder, so it is never left out" },
  "not measured": { sign: "not measured", style: "", meaning: "the budget ran out, or no example was scored" },
};

function lookOf({ finding, effect }: SentenceEffect): typeof LOOKS.idle {
  return LOOKS[finding !== "unclear" || Math.abs(effect!) < 5e-4 ? finding : effect! > 0 ? "up" : "down"];
}

function interval({ low, high }: Pick<SentenceEffect, "low" | "high">): string {
  return low === null ? "no interval" : `${points(low)} to ${points(high)}`;
}

function attributionView(result: Attribution): View {
  const { candidate, score, examples, calibration, rows } = result;
  const title = `What each sentence of candidate ${candidate} does`;
  const measured = rows.filter(({ effect }) => effect !== null).length;
  const sample = `${examples < calibration ? `${examples} of the` : "all"} ${
    counted(calibration, "calibration example")
  }`;
  const done = `The whole prompt scores ${percent(score)} on ${sample}. ${measured} of its ${
    counted(rows.length, "sentence")
  } ${measured === 1 ? "was" : "were"} left out in turn, in ${spent(result)}.`;
  const note = (row: SentenceEffect) =>
    lookOf(row).sign + (row.effect === null ? "" : ` ${points(row.effect)} (${interval(row)})`);
  const legend = Object.values(LOOKS).filter((look) => rows.some((row) => lookOf(row) === look));
  return {
    text: [title, done, ...rows.map((row) => `  ${note(row).padEnd(34)} ${row.text}`)].join("\n"),
    html: card(
      title,
      line(done),
      annotated(result, (row) => [styled(row.text, lookOf(row).style), tag(note(row))]),
      legend.map(({ sign, style, meaning }) => html`<div>${styled(sign, style)}: ${meaning}.</div>`),
      line(
        "An effect is the points of score that are lost without the sentence, with its 95% interval. ",
        "“Helps” and “harms” must hold after Holm's adjustment for the number of sentences.",
      ),
    ),
  };
}

function pruningView(result: Pruning): View {
  const { candidate, from, best, before, after, n, tolerance, tokens, rows } = result;
  const cut = rows.filter(({ kept }) => !kept).length;
  const untried = rows.filter(({ reason }) => reason === "not tried").length;
  const title = cut === 0
    ? `Nothing was cut from candidate ${from}`
    : `Candidate ${candidate} is candidate ${from} less ${cut} of ${counted(rows.length, "sentence")}${
      best ? ", and became the best" : ""
    }`;
  const said = [
    cut > 0 &&
    `It saves ${tokens.estimated ? "about " : ""}${counted(tokens.saved, "input token")} for each example: ` +
      `${tokens.before} become ${tokens.after}.`,
    cut > 0 && `On ${counted(n, "calibration example")} the score goes from ${percent(before)} to ${percent(after)} ` +
      `(95% interval of the change: ${
        interval(result)
      }). The cuts were chosen on these examples, so that flatters it: ` +
      "only a test says whether it holds.",
    `A cut could lose ${tolerance > 0 ? `up to ${(100 * tolerance).toFixed(1)} points` : "no score"}. It took ${
      spent(result)
    }` +
    `${untried > 0 ? `, which left ${counted(untried, "sentence")} not tried` : ""}.`,
  ].filter((text) => text !== false);
  const note = ({ kept, reason }: SentenceDecision) => `${kept ? "kept" : "cut"}: ${reason}`;
  return {
    text: [title, ...said, ...rows.map((row) => `  ${note(row).padEnd(17)} ${row.text}`)].join("\n"),
    html: card(
      title,
      said.map((text) => line(text)),
      annotated(result, (row) => [
        row.kept ? row.text : html`<del style="background-color:${tints.bad}">${row.text}</del>`,
        tag(note(row)),
      ]),
    ),
  };
}

function spent({ calls, budget }: Attribution | Pruning): string {
  return `${calls.toLocaleString("en")} of the ${counted(budget, "call")} allowed, cached ones included`;
}

/** The prompts of the nodes that have rows, each sentence as `draw` gives it, and all between them as it is. */
function annotated<T extends Attribution | Pruning>(
  { prompts, rows }: T,
  draw: (row: T["rows"][number]) => Content,
): Content {
  return [...Map.groupBy(rows as T["rows"][number][], ({ node }) => node)].map(([node, own]) => {
    const prompt = prompts[node];
    let end = 0;
    const parts = own.map((row) => {
      const start = prompt.indexOf(row.text, end);
      const between = prompt.slice(end, start);
      end = start + row.text.length;
      return [between, draw(row)];
    });
    return [Object.keys(prompts).length > 1 && topic(node), block([parts, prompt.slice(end)])];
  });
}

function styled(text: string, style: string): Content {
  return html`<span style="${style}">${text}</span>`;
}

function tag(text: string): Content {
  return [" ", styled(`[${text}]`, "font-family:sans-serif;font-size:0.85em;white-space:nowrap")];
}
