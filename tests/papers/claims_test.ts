// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { afcClaims, flareClaims, gtbpClaims, loadRewriting, loadStudy, reflectorClaims } from "reflectory";
import { resultTable, versusTable } from "reflectory";
import { mean, sampleStandardDeviation } from "simple-statistics";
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
  // Two lucky searches of eighteen must not decide between strategies, as they would by the test rows alone.
  const spread = Math.sqrt(8 * sampleStandardDeviation(rows.slice(0, 9).map(({ gain }) => gain)) ** 2 / 16);
  const { low, high }: any = reflectorClaims(study).object(4);
  near(high - low, 2 * 2.1199 * spread, 0.01);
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
