import { badge, type Content, type Html, html } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import type { PackedCandidate, PackedRun } from "./data.ts";
import { shade } from "./grid.ts";
import { HEIGHT, legend, PALETTE } from "./marks.ts";
import { caveat, nameOf, standingText, summary } from "./wording.ts";

/** The ink is the page's own and the tints are translucent, so one style suits both themes. */
export const STYLE = `
  :host { display: block; width: 100%; max-width: 1080px; margin: 4px 0 16px; container-type: inline-size }
  * { box-sizing: border-box }
  .explorer { font: 14px/1.45 system-ui, sans-serif; padding: 14px 16px; border: 1px solid #8885; border-radius: 8px;
    overflow-wrap: anywhere; --paper: var(--jp-layout-color0, Canvas) }
  h2, h3, h4, h5, p, dl, dd { margin: 0 }
  h2, h3 { font-size: 16px }
  h4 { font-size: 13px; margin: 14px 0 4px }
  h5 { font-size: 12px; margin: 8px 0 3px }
  p { margin: 3px 0 }
  .quiet, dt, .id, .keys { color: color-mix(in srgb, currentColor 72%, transparent) }
  .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 24px }
  @container (max-width: 640px) { .pair { grid-template-columns: minmax(0, 1fr) } .explorer { padding: 10px } }
  .bar, .keys { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 14px }
  .bar > :last-child { margin-left: auto }
  .keys { font-size: 12px; margin-top: 4px }
  .keys svg { display: inline; width: 16px; height: 16px; margin-right: 4px; vertical-align: -4px }
  svg { display: block; width: 100%; fill: currentColor; user-select: none }
  .dropped, .uncalibrated { fill: var(--paper) }
  .dominated { fill: color-mix(in srgb, ${PALETTE.blue} 24%, var(--paper)) }
  .chart svg { height: ${HEIGHT}px }
  .grid { overflow: hidden auto; scrollbar-width: thin; scrollbar-color: #8888 transparent }
  .grid svg { position: sticky; top: 0; cursor: pointer }
  .chart, .grid { border-radius: 2px }
  :focus-visible { outline: 2px solid ${PALETTE.blue}; outline-offset: 2px }
  .hint { font-size: 12px; visibility: hidden }
  section:has(> :focus-visible) .hint { visibility: visible }
  .candidate { margin-top: 12px; padding-top: 12px; border-top: 1px solid #8885 }
  button, [type=number] { font: inherit; color: inherit; background: #8881; border: 1px solid #8886; border-radius: 4px;
    padding: 1px 8px }
  button, summary, label { cursor: pointer }
  button:hover { background: #8883 }
  h4 button { margin: -2px 0; padding: 0 5px }
  [type=number] { width: 5em }
  label { font-size: 12px }
  [type=checkbox] { vertical-align: -2px }
  details { margin: 3px 0 }
  summary { font: 13px/1.45 system-ui, sans-serif; width: fit-content }
  [style*=monospace] { font-size: 12px; border-radius: 4px }
  .example { font-size: 13px; margin: 5px 0; padding: 3px 0 3px 10px; border-left: 3px solid #8886 }
  .fixed .example { border-color: ${PALETTE.blue} }
  .broke .example { border-color: ${PALETTE.orange} }
  .example dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 1px 10px; margin-top: 2px }
  .id { font-size: 11px; margin-right: 2px }
  .id::before { content: "#" }
  .text { white-space: pre-wrap }
  .score { font-size: 11px; padding: 1px 5px; border-radius: 3px; white-space: nowrap; background: #8883 }
  .right { background: ${PALETTE.blue}40 }
  .wrong { background: ${PALETTE.orange}50 }`;

/** The parts that stay while the selection moves. */
export function pageView(run: PackedRun): Html {
  const last = run.members.length - 1;
  const all = run.members.flatMap(({ sheet }) => run.sheets[sheet ?? -1] ?? []);
  const key = ({ mark, label }: { mark: Html; label: string }) =>
    html`<span><svg aria-hidden="true">${mark}</svg>${label}</span>`;
  // deno-fmt-ignore
  const swatch = (label: string, fill: string, edge: string = "none") =>
    key({ label, mark: html`<rect x="2" y="2" width="12" height="12" fill="${fill}" stroke="${edge}"/>` });
  const has = (test: (score: number | null) => boolean) => all.some(({ scores }) => scores.some(test));
  const swatches = [
    swatch("right", shade(1)),
    has((score) => score! > 0 && score! < 1) && [swatch("over half", shade(0.7)), swatch("up to half", shade(0.4))],
    swatch("wrong", shade(0)),
    has((score) => score === null) && swatch("unscored", shade(null)),
    all.some(({ scores }) => scores.length < run.columns) && swatch("not asked", "none", PALETTE.grey),
  ];
  const heading = (title: string, id: string, hint: string) =>
    html`<div class="bar"><h4>${title}</h4><span class="hint quiet" id="${id}">${hint}</span></div>`;
  // deno-fmt-ignore
  return html`<div class="explorer" role="region" aria-label="Explorer of ${run.title}">
    <h2>${run.title}</h2><p>${summary(run)}</p><p class="quiet">${caveat(run)}</p>
    <div class="pair">
      <section>${heading("Lineage", "tree-keys", "← parent, → child, ↑ ↓ same generation")}
        <div class="chart tree" tabindex="0" role="application" aria-label="Lineage" aria-describedby="tree-keys">
        <svg aria-hidden="true"></svg></div></section>
      <section>${heading("Calibration score", "curve-keys", "← earlier, → later")}
        <div class="chart curve" tabindex="0" role="slider" aria-label="Candidates in the order written"
          aria-valuemin="0" aria-valuemax="${last}" aria-describedby="curve-keys"><svg aria-hidden="true"></svg></div>
      </section></div>
    <div class="keys">${legend(run).map(key)}</div>
    <section ${all.length === 0 && "hidden"}>
      ${heading(`Candidates × ${counted(run.columns, "calibration example")}, the hardest last`, "grid-keys",
        "↑ ↓ candidate, ← → example")}
      <div class="grid" tabindex="0" role="application" aria-label="Candidates by examples" aria-describedby="grid-keys">
        <div class="rows"><svg aria-hidden="true"></svg></div></div>
      <div class="bar keys">${swatches}<span class="range"></span>
        <label><input type="checkbox" class="front-only"> Pareto front only</label></div>
      <div class="cell" aria-live="polite"></div></section>
    <div class="candidate bar"><h3></h3><span class="badges"></span><span>
      <label>Candidate <input type="number" min="0" max="${last}"></label>
      <button data-select="0">Seed</button> <button data-select="${run.best}">Run's choice</button></span></div>
    <p class="standing" role="status"></p><div class="detail"></div></div>`;
}

export function badgesView({ best }: PackedRun, { id, state }: PackedCandidate): Content {
  return [
    id === best && [badge("the run's choice", "good"), " "],
    state === "front" && badge("on the Pareto front", "plain"),
    state === "dropped" && badge("dropped", "bad"),
  ];
}

/** Where a candidate came from, and how it fared. */
export function memberText(run: PackedRun, member: PackedCandidate): string {
  const { id, parents, origin, iteration, words } = member;
  const made = id === 0
    ? ""
    : origin === "edit"
    ? `was entered after iteration ${iteration}, and `
    : `was ${parents.length > 1 ? "merged" : "written"} in iteration ${iteration}, and `;
  return `${nameOf(id)} ${made}has ${counted(words, "word")}. ${standingText(run, member)}`;
}
