import { badge, type Content, type Html, html } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import type { PackedCandidate, PackedRun } from "./data.ts";
import { shade } from "./grid.ts";
import { legend, PALETTE } from "./marks.ts";
import { notesView } from "./notes.ts";
import { caveat, nameOf, standingText, summary } from "./wording.ts";

/** The parts that stay while the selection moves. */
export function pageView(run: PackedRun): Html {
  const last = run.candidates.length - 1;
  const all = run.candidates.flatMap(({ calibration }) => run.evaluations[calibration ?? -1] ?? []);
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
    <h2>${run.title}</h2><p>${summary(run)}</p><p class="quiet">${caveat(run)}</p>${notesView(run.notes)}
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
export function candidateText(run: PackedRun, candidate: PackedCandidate): string {
  const { id, words } = candidate;
  const made = id === 0 ? "" : `${originText(candidate)}, and `;
  return `${nameOf(id)} ${made}has ${counted(words, "word")}. ${standingText(run, candidate)}`;
}

function originText({ parents, origin, iteration }: PackedCandidate): string {
  if (origin === "edit") return `was entered after iteration ${iteration}`;
  return `was ${parents.length > 1 ? "merged" : "written"} in iteration ${iteration}`;
}
