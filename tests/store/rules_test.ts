import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import * as reflectory from "reflectory";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/scripted.ts";

const STORED = `${ROOT}/tests/fixtures/rules1`;
const { program } = await import(`${STORED}/program.ts`);

Deno.test("a run of b336e6f keeps its rules, in a fork and inside a user's own metric too", async () => {
  using folder = scratch();
  cpSync(STORED, folder.path, { recursive: true });
  const { plain, chats, requests } = await program(reflectory, folder.path);
  const fork = await plain.fork(`${folder.path}/fork`);
  for (const run of [plain, chats, fork]) {
    await run.propose("请分类 {{text}}");
    assert.deepEqual([run.candidates.map(({ score }: { score: number }) => score), (await run.test()).seed], [
      [0, 0],
      0,
    ]);
    assert.equal(run.settings.rules, undefined);
  }
  assert.ok(requests.every(([first]: { role: string }[]) => first.role === "system"));
  assert.equal((await reflectory.loadRun(plain.folder)).messages("x")[0].content, "分类 {{text}}");
  assert.equal(requests.findLast(({ length }: unknown[]) => length === 3)[1].content, "Old.");
  assert.match(chats.notices.join(), /goes on with the examples that it stored/);
});

Deno.test("regraded, or begun today, it is scored by today's rules throughout", async () => {
  using old = scratch(), fresh = scratch();
  cpSync(STORED, old.path, { recursive: true });
  for (
    const { plain, chats } of [
      await program(reflectory, old.path, { regrade: true }),
      await program(reflectory, fresh.path),
    ]
  ) {
    for (const run of [plain, chats]) {
      assert.deepEqual([run.best.score, (await run.test()).seed, run.settings.rules], [1, 1, 2]);
    }
    assert.deepEqual(plain.messages("x"), [{ role: "user", content: "分类 x" }]);
  }
  assert.equal((await reflectory.loadRun(`${old.path}/plain/before-regrade-1`)).best.score, 0);
});
