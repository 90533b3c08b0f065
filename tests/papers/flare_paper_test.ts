// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { mean } from "simple-statistics";
import { leadTable, published } from "reflectory";
import { welch } from "../../lib/statistics/welch.ts";
import { near as nearOne } from "../support/near.ts";

const [first, ...others] = await Promise.all(
  ["table1_classification", "table3_tool_calling", "table4_rag"].map((name) => published(`flare_${name}`)),
);
const deltas = first.concat(others), rows: any[] = deltas.objects(), leads: any[] = leadTable(deltas).objects();
const sweep: any[] = (await published("flare_table2_validation_sweep")).objects();
const of = (method: string, llm = "") => sweep.filter((row) => row.method.startsWith(method) && row.llm.includes(llm));
const means = (method: string, llm?: string) => of(method, llm).map((row) => row.micro_f1_mean);
const minus = (a: number[], b: number[]) => a.map((x, i) => x - b[i]);
const span = (values: number[]) => [Math.min(...values), Math.max(...values)];
const peak = (some: any[]) => some.reduce((a, b) => b.micro_f1_mean > a.micro_f1_mean ? b : a);
const by = (optimizer: string) => rows.filter((row) => row.optimizer === optimizer);
const gain = (row: any) => row.optimized_mean - row.unoptimized_mean;

function near(actual: number | number[], expected: number | number[], tolerance = 0.005) {
  const [a, b] = [[actual].flat(), [expected].flat()];
  assert.equal(a.length, b.length);
  a.forEach((x, i) => nearOne(x, b[i], tolerance));
}

Deno.test("all 26 printed deltas are the optimized mean less the unoptimized", () => {
  assert.equal(rows.length, 26);
  near(rows.map(gain), rows.map(({ delta }) => delta), 0.05);
});

Deno.test("Table 1's FLARE and GEPA rows are the best test scores of Table 2", () => {
  const picked = rows.slice(0, 8).filter(({ optimizer }) => ["FLARE", "GEPA"].includes(optimizer)).map((row) => {
    const best = peak(of(row.optimizer, row.llm)), size = best.validation_size;
    const baseline = of("Baseline", row.llm).find(({ validation_size }) => validation_size === size);
    assert.deepEqual(
      [best.micro_f1_mean, best.micro_f1_sd, baseline.micro_f1_mean],
      [row.optimized_mean, row.optimized_sd, row.unoptimized_mean],
    );
    return `${best.method} ${size}`;
  });
  assert.deepEqual(picked, ["FLARE 1000", "GEPA (heavy) 20", "FLARE 100", "GEPA (heavy) 50"]);
});

Deno.test("the claims that hold", () => {
  const rivals = ["GEPA", "Promptomatix", "OpenAI"].flatMap((rival) => leadTable(deltas, "FLARE", rival).array("lead"));
  assert.deepEqual([leads.length, rivals.filter((lead: any) => lead > 0).length], [10, 16]);
  near(span(by("FLARE").map(gain)), [1.6, 15.3], 0.05);
  near(by("FLARE")[1].delta / by("GEPA")[1].delta, 2.68);
  const behind = ["GEPA (light)", "GEPA (heavy)"].flatMap((budget) =>
    of("FLARE").filter((row, i) => row.micro_f1_mean <= means(budget)[i]).map((row) => row.validation_size)
  );
  assert.deepEqual(behind, [10, 20]);
  near(span(of("FLARE").map((row) => row.micro_f1_sd)), [0.31, 2.08]);
  near(span(means("FLARE", "5.1").slice(5)), [49.96, 50.73]);
});

Deno.test("Welch's test agrees with SciPy, and separates FLARE from GEPA in 6 of 10 pairs", () => {
  // scipy.stats.ttest_ind_from_stats(..., equal_var=False), version 1.17.1
  const p = [
    0.290312,
    0.0314469,
    0.086667,
    0.0194802,
    0.0108668,
    0.130245,
    0.0165197,
    0.313226,
    0.000169606,
    0.0126143,
  ];
  near(leads.map(({ p }) => p), p, 1e-6);
  near(welch({ mean: 1, sd: 2, n: 2 }, { mean: 4, sd: 0.1, n: 30 })!, 0.280393, 1e-5);
  near(welch({ mean: 1, sd: 2, n: 200 }, { mean: 1.3, sd: 1, n: 300 })!, 0.050576, 1e-5);
  assert.deepEqual(["p", "holm"].map((key) => leads.filter((row) => row[key] < 0.05).length), [6, 1]);
  assert.equal(welch({ mean: 1, sd: 0, n: 3 }, { mean: 2, sd: 0, n: 3 }), null);
});

Deno.test("the heavy budget beats the light one at 6 of 8 sizes on each model", () => {
  const leads = ["Chat", "5.1"].map((llm) => minus(means("GEPA (heavy)", llm), means("GEPA (light)", llm)));
  const sizes = leads.map((lead) =>
    of("FLARE", "Chat").filter((_, i) => lead[i] > 0).map((row) => row.validation_size)
  );
  assert.deepEqual([sizes[0], sizes[1].length], [[10, 20, 30, 50, 100, 1000], 6]);
  near(leads.map(mean), [3.13, 1.02]);
});

Deno.test("the other claims about the sweep that its table does not bear out", () => {
  near(span(means("GEPA")), [36.34, 44.87]);
  assert.deepEqual([means("GEPA").filter((x) => x < 39).length, means("GEPA").length], [8, 32]);
  assert.deepEqual([means("FLARE", "Chat")[4], peak(of("FLARE", "Chat")).validation_size], [46.13, 1000]);
  const offsets = ["Baseline", "GEPA (light)", "GEPA (heavy)", "FLARE"]
    .map((method) => mean(minus(means(method, "5.1"), means(method, "Chat"))));
  near(offsets, [2.96, 2.17, 0.06, 2.15]);
  near([means("FLARE")[0] - 37.5, means("FLARE")[0] - means("Baseline")[0]], [5.28, 6.46]);
  const overlaps = ["GEPA (light)", "GEPA (heavy)"].flatMap((budget) =>
    of(budget).filter((row, i) =>
      row.micro_f1_mean - row.micro_f1_sd <= means("Baseline")[i] + of("Baseline")[i].micro_f1_sd
    )
  );
  assert.deepEqual(overlaps.map(({ method, llm }) => `${method} ${llm}`), Array(5).fill("GEPA (light) GPT-5.1"));
  near([...span(means("Baseline", "5.1")), span(of("Baseline").map((row) => row.micro_f1_sd))[1]], [
    36.32,
    37.96,
    0.43,
  ]);
});

Deno.test("FLARE varies more than GEPA in half the pairs, and one lead is nearly all head start", () => {
  assert.equal(by("FLARE").filter((row, i) => row.optimized_sd > by("GEPA")[i].optimized_sd).length, 5);
  near([gain(by("FLARE")[4]), leads[4].lead], [14.2, 10]);
  near([leads[9].lead, leads[9].head_start, Math.max(...leads.map((row) => Math.abs(row.head_start)))], [
    6.3,
    6.2,
    6.2,
  ]);
});
