// Not quick: it runs whole cells of the arena.
import assert from "node:assert/strict";
import { start } from "../bench/child.ts";
import { replying, scratch } from "../support/scripted.ts";
import { runCell } from "./cell.ts";
import { seed } from "./entrants/baselines.ts";
import { readCells, writeCell } from "./results.ts";
import { TOY, toyVenue } from "./toy.ts";

/** Runs the command in a folder that has no benchmark, so that it can neither download nor ask a model. */
async function arena(folder: string, ...args: string[]) {
  const all = ["--from", folder, "--cache", folder, "--results", folder, ...args];
  const { code, stdout, stderr } = await start(import.meta.resolve("./main.ts"), all, { stderr: "piped" }).output();
  const [output, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, output, errors };
}

Deno.test("a finished cell is read back whole and not run again, and stays out of the other draw", async () => {
  using folder = scratch();
  const cell = await runCell(toyVenue(replying("team0")), "trec", TOY, seed);
  writeCell(folder.path, cell);
  assert.deepEqual(readCells(folder.path), [cell]);

  const finished = await arena(folder.path, "--entrant", "seed", "--task", "trec");
  assert.deepEqual([finished.code, finished.errors], [0, ""]);
  assert.match(finished.output, /\| text +\| seed +\| \d+\.\d/);
  const next = await arena(folder.path, "--entrant", "seed");
  assert.match(next.errors, /^Running seed on clinc150\n.*Cannot load clinc150/s);
  const mixed = await arena(folder.path, "--development");
  assert.deepEqual([mixed.code, /holds cells of the arena draw/.test(mixed.errors)], [2, true]);
});

Deno.test("a held-out task cannot be tuned on", async () => {
  using folder = scratch();
  const { code, errors } = await arena(folder.path, "--development", "--task", "subj");
  assert.equal(code, 2);
  assert.match(errors, /--task must be one of trec, clinc150, restaurants-8k: received subj/);
});
