// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { afcClaims, flareClaims, gtbpClaims, loadRewriting, loadStudy, reflectorClaims } from "reflectory";
import { resultTable, versusTable } from "reflectory";
import { mean, sampleStandardDeviation, sampleVariance } from "simple-statistics";
import { judged } from "../../lib/papers/claims.ts";

const near = (a: number, b: number, within = 1e-9) => assert.ok(Math.abs(a - b) < within, `${a} against ${b}`);
const recorded = (name: string) => loadStudy(`outputs/recorded/${name}`);

Deno.test("a claim is reproduced, contradicted or undecided by its interval, which is near Student's", () => {
  const noise = Array.from({ length: 100 }, (_, i) => i % 10 - 4.5);
  const at = (shift: number) => judged("", noise.map((x) => x + shift), (some) => mean([...some]));
  assert.deepEqual([1, 0.3, -1].map((shift) => at(shift).finding), ["reproduced here", "undecided", "contradicted"]);
  near(at(0).high!, 1.984 * sampleStandardDeviation(noise) / 10, 0.05);
  assert.deepEqual(judged("", [], () => 1), {
    claim: "",
    finding: "undecided",
    difference: null,
    low: null,
    high: null,
  });
});

Deno.test("the claims on the nine strategies are the differences that the verdicts give", async () => {
  const study = await recorded("reflector-evidence");
  const rows: any[] = resultTable(study).objects(), claims = reflectorClaims(study).array("difference");
  const meanOf = (column: string, holds = (_: string) => true) =>
    mean(rows.filter(({ optimizer }) => holds(optimizer)).map((row) => row[column]));
  near(claims[0], meanOf("gain"));
  near(
    claims[1],
    meanOf("score", (name) => name === "failures-only") - meanOf("score", (name) => name !== "failures-only"),
  );
  near(claims[6], meanOf("gap"));
});

Deno.test("a claim on the nine strategies has the margin of its test rows and that of the searches' luck", async () => {
  const study = await recorded("reflector-evidence");
  const tasks = [...Map.groupBy(study.runs, ({ task }) => task).values()];
  const ofRows = tasks.map((runs) => {
    const [first, ...others] = runs.map(({ run }) => run.tests[0].best[0].map(({ score }: any) => 100 * score));
    return sampleVariance(first.map((score, row) => score - mean(others.map((other) => other[row])))) / first.length;
  });
  const ofRuns = tasks.map((runs) => sampleVariance(runs.map(({ run }) => 100 * run.verdict!.gain!)));
  // Failures-only has two runs, and the others sixteen. Student's t for 16 degrees of freedom is 2.1199.
  const margin = Math.hypot(1.96 * Math.sqrt(mean(ofRows) / 2), 2.1199 * Math.sqrt(mean(ofRuns) * (1 / 2 + 1 / 16)));
  const { low, high }: any = reflectorClaims(study).object(1);
  near((high - low) / 2, margin, 0.3);
});

Deno.test("the claims on GTBP are its paired leads", async () => {
  const study = await recorded("target-propagation");
  const claim: any = gtbpClaims(study, "GTBP, K = 1").objects().find(({ claim }: any) => claim === "GTBP beats GEPA");
  const lead: any = versusTable(study, "GEPA").objects().find(({ optimizer }: any) => optimizer === "GTBP, K = 1");
  near(claim.difference, lead.lead);
  near(claim.low, lead.low, 1.5);
  assert.throws(() => gtbpClaims(study, "GTBP"), /no tested run of "GTBP"/);
});

Deno.test("the claims on FLARE are in micro-F1, as its verdicts are", async () => {
  const study = await recorded("flare-sweep");
  const gains = resultTable(study).filter("d.optimizer === 'FLARE'").array("gain") as number[];
  near(flareClaims(study).get("difference", 0), mean(gains));
  const other = await recorded("target-propagation");
  assert.throws(() => flareClaims(other), /labelSet/);
});

Deno.test("the claims on rewriting weigh each kept question alike, over the models", async () => {
  const found = await loadRewriting("outputs/recorded/answer-free-context");
  const kept = found.questions.filter(({ fate, mode }) => fate === "kept" && mode === "answer-aware");
  const leads = kept.flatMap(({ scores }) => Object.values(scores).map((one) => one.rewrite! - one.original!));
  const claim: any = afcClaims(found).objects()
    .find(({ mode, claim }: any) => mode === "answer-aware" && claim === "A rewrite beats the original");
  near(claim.difference, 100 * mean(leads));
});
