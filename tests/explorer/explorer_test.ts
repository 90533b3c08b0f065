// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { diffArrays } from "diff";
import * as fc from "fast-check";
import { parseHTML } from "linkedom";
import { explore, exportRun, loadRun } from "reflectory";
import { curveChart } from "../../lib/explorer/browser/curve.ts";
import { textOf } from "../../lib/explorer/browser/data.ts";
import { promptChanges } from "../../lib/explorer/browser/diff.ts";
import { edits } from "../../lib/explorer/browser/edits.ts";
import { treeLayout, treeMove } from "../../lib/explorer/browser/tree.ts";
import { pack } from "../../lib/explorer/pack.ts";
import { TextPool } from "../../lib/explorer/texts.ts";
import { grown, smallRun } from "../support/explorer.ts";
import { scratch } from "../support/scripted.ts";

Deno.test("edits are as few as jsdiff's, and make one list into the other", () => {
  const list = fc.array(fc.constantFrom(..."abcd"), { maxLength: 25 });
  const side = (changes: any[], without: string) => changes.flatMap((one) => one[without] ? [] : [...one.value]);
  const kept = (changes: any[]) => side(changes.filter(({ added }) => !added), "removed").length;
  fc.assert(
    fc.property(list, list, (a, b) => {
      const changes = edits(a, b)!;
      assert.deepEqual([side(changes, "added"), side(changes, "removed")], [a, b]);
      assert.equal(kept(changes), kept(diffArrays(a, b)));
    }),
    { seed: 1 },
  );
  assert.equal(edits(Array(5000).fill("a"), Array(5000).fill("b")), undefined);
});

Deno.test("a prompt's changes hold every word of both texts, on the right side", () => {
  const piece = fc.constantFrom("alphabetically ".repeat(8), "be ", "<c> ", "\n", "\n", "d. "), folds: any = {};
  const text = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
  let folded = 0;
  folds.fold = (_: unknown, content: () => unknown) => (folded++, content());
  fc.assert(
    fc.property(text, text, text, text, (start, a, b, end) => {
      for (const [tag, middle] of [["ins", a], ["del", b]]) {
        const { document } = parseHTML(promptChanges(folds, start + a + end, start + b + end).markup);
        document.querySelectorAll(tag).forEach((node) => node.remove());
        assert.deepEqual(
          document.querySelector("div")!.textContent!.match(/\S+/g),
          (start + middle + end).match(/\S+/g),
        );
      }
    }),
    { seed: 1 },
  );
  assert.ok(folded > 0);
});

Deno.test("in any lineage, each candidate has its own place beyond its parents, and the arrows reach it", () => {
  const picks = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 2 }), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(picks, fc.nat(), (picks, best) => {
      const candidates = [[], ...picks].map((pick, id) => ({ id, parents: [...new Set(pick.map((n) => n % id))] }));
      const run: any = { candidates, best: best % candidates.length }, tree = treeLayout(run), { places } = tree;
      assert.equal(new Set(places.map(({ depth, row }) => `${depth} ${row}`)).size, candidates.length);
      assert.ok(candidates.every(({ id, parents }) => parents.every((one) => places[one].depth < places[id].depth)));
      assert.equal(places[run.best].row, 0);
      const reached = new Set([0]);
      for (const id of reached) {
        for (const key of ["ArrowRight", "ArrowUp", "ArrowDown"]) reached.add(treeMove(run, tree, id, key)!);
      }
      assert.equal(reached.size, candidates.length);
    }),
    { seed: 1 },
  );
});

Deno.test("a dropped candidate's score is not on the curve, and no test example is in the page", async () => {
  using folder = scratch();
  const data = pack(await smallRun(folder.path)), [seed, best, untried, dropped] = curveChart(data, 400, 0).points;
  assert.deepEqual(data.candidates.map(({ state }) => state), [
    "front",
    "front",
    "uncalibrated",
    "dropped",
    "dominated",
  ]);
  assert.ok(best.y < seed.y && seed.y < dropped.y && dropped.y === untried.y);
  assert.match(JSON.stringify(data), /calibration a/);
  assert.doesNotMatch(JSON.stringify(data), /secret/);
});

Deno.test("past its room a page keeps every prompt and score, and the texts of the candidate asked for", async () => {
  using folder = scratch();
  const run = await grown(folder.path, { size: 30, columns: 20, words: 30 }), room = 20_000;
  const worst = run.candidates.slice(1).toSorted((a, b) => a.score! - b.score!)[0].id;
  const [full, plain, asked] = [pack(run), pack(run, undefined, room), pack(run, worst, room)];
  const has = ({ candidates, evaluations }: typeof full, id: number) =>
    [
      candidates[id].reflections !== undefined,
      evaluations[candidates[id].calibration!].replies.every((reply) => reply > 0),
    ].join();
  assert.deepEqual([has(full, worst), has(plain, worst)], ["true,true", "false,false"]);
  assert.deepEqual([has(plain, run.best.id), has(asked, worst)], ["true,true", "true,true"]);
  assert.ok(plain.lines.join("").length < pack(run, undefined, 0).lines.join("").length + 1.1 * room);
  assert.deepEqual(
    plain.candidates.map(({ prompts, score }) => [textOf(plain, prompts[0]), score]),
    run.candidates.map(({ prompt, score }) => [prompt, score]),
  );

  const texts: any = new TextPool(), long = texts.addClipped(`first ${"x".repeat(9989)} last`);
  assert.match(textOf(texts, long), /^first x+\n\[… 4,000 characters left out …\]\nx+ last$/);
});

Deno.test("the report of a long run gives each step a line", async () => {
  using folder = scratch();
  await exportRun(await grown(folder.path, { size: 201, columns: 5 }));
  const report = Deno.readTextFileSync(`${folder.path}/report.html`);
  assert.match(report, /Iteration 200: 1 of 1 rewrite parsed/);
  assert.doesNotMatch(report, /The replies, worst first/);
});

Deno.test("an explorer is the same each time, and what cannot be explored is refused by name", async () => {
  const loading = loadRun("outputs/recorded/flare-tickets"), run = await loading;
  assert.equal(explore(run).html, explore(run).html);
  for (const candidate of [2, -1, 0.5, "1"]) {
    assert.throws(() => explore(run, { candidate } as any), /no candidate .*It has 0 to 1/);
  }
  for (const other of [loading, undefined, "folder"]) assert.throws(() => explore(other as any), /not a run.*await/);
});
