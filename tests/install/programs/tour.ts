// Uses each entry, and each package that loads late, and prints what came out: tour.ts RUN FILE...
import process from "node:process";
import { curveTable } from "reflectory/analysis";
import { constraintsMet } from "reflectory/benchmarks";
import { curveChart } from "reflectory/charts";
import { loadRun, mathEquivalence, readExamples } from "reflectory/core";
import { raceSearch } from "reflectory/optimizers";
import { published } from "reflectory/papers";

const [folder, ...files] = process.argv.slice(2);
const run = await loadRun(folder);
const examples = await Promise.all(files.map((file) => readExamples(file, { input: "text", target: "team" })));
const half = await mathEquivalence().score("\\boxed{\\frac{1}{2}}", { id: "1", input: "", target: "0.5" });
const verb = await constraintsMet().score("Imagine a harbour.", {
  id: "2",
  input: "",
  target: [{ id: "words:start_verb", args: {} }],
});
const chart = curveChart(curveTable(run));

// Were an entry untyped, there would be no error to expect. The function is never called.
function _mistakes(): number[] {
  return [
    // @ts-expect-error A prompt is no number.
    run.best.prompt,
    // @ts-expect-error Nor is the kind of a step.
    run.steps[0].kind,
    // @ts-expect-error Nor a name.
    raceSearch().name,
    // @ts-expect-error Nor a table.
    curveTable(run),
    // @ts-expect-error Nor a figure.
    chart,
    // @ts-expect-error Nor a metric.
    constraintsMet(),
    // @ts-expect-error Nor a promise.
    published(""),
  ];
}

console.log(JSON.stringify({
  examples,
  scores: [half.score, verb.score],
  optimizer: raceSearch().name,
  chart: chart.svg,
  rounds: (await published("reflector_table5_rounds")).objects(),
}));
