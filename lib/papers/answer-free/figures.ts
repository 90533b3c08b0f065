import type { Figure } from "../../charts/figure.ts";
import { alignmentChart, contrastChart, identityChart, violinChart } from "./charts.ts";
import type { Findings } from "./findings.ts";
import { afcPaper } from "./paper.ts";
import { contrastTable } from "./tables.ts";
import { authorship } from "./views.ts";

/** The answer-free-context paper's figures: from its own points where it has them, and all from an experiment's. */
export async function afcFigures(findings: Findings): Promise<Record<string, Figure>> {
  const { source, contrasts: theirs, headline } = await afcPaper();
  const own = contrastTable(findings);
  const ours = { source: authorship(findings) };
  const contrasts = ["original+context vs original", "original+afc vs original", "rewrite vs original"];
  const further = [
    "rewrite vs original",
    "rewrite vs original+afc",
    "rewrite+afc vs original+afc",
    "single-call vs original+afc",
  ];
  const like = (figure: number) => ({
    source,
    contrasts: ["rewrite vs original"],
    title: `Like Figure ${figure}, but from the points of Figure 4, which are other data`,
  });
  return {
    "paper-headline": identityChart(headline, {
      source,
      named: ["gpt-5-mini"],
      title: "Humanity's Last Exam, rewritten by gpt-oss-20b",
    }),
    "paper-scores": violinChart(theirs.filter("d.model === 'gpt-oss-120b'"), {
      source,
      contrasts,
      by: "contrast",
      column: "score",
      title: "Scores of gpt-oss-120b",
    }),
    "paper-identity": identityChart(theirs, { source, contrasts }),
    "paper-gain-by-model": violinChart(theirs.filter(BROAD), { ...like(10), by: "model" }),
    "paper-gain-by-dataset": violinChart(theirs.filter(BROAD), like(11)),
    "paper-by-model": violinChart(theirs.filter(BROAD), { source, by: "model" }),
    "paper-by-dataset": violinChart(theirs.filter(BROAD), { source }),
    "paper-alignment": alignmentChart(theirs, { source }),
    "recorded-identity": identityChart(own, { ...ours, contrasts }),
    "recorded-by-model": violinChart(own, { ...ours, contrasts: further, by: "model" }),
    "recorded-by-dataset": violinChart(own, { ...ours, contrasts: further }),
    "recorded-alignment": alignmentChart(own, ours),
    "recorded-intervals": contrastChart(own, ours),
  };
}

/** The paper's violins leave out the gpt-5 models, which answered only one dataset. */
const BROAD = "!op.startswith(d.model, 'gpt-5')";
