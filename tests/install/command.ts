// The `reflectory` command as a process: its exit codes, its pipes and its signals.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { finished } from "../support/cli.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { serve } from "../support/scripted.ts";
import { BIN, optimize, sh, spawn } from "./project.ts";

/** Tests the command in a project that has no optional package. */
export async function checkCommand(t: Deno.TestContext, project: string): Promise<void> {
  writeFileSync(join(project, "long.csv"), `text\n${"A row that helps to fill a pipe\n".repeat(20_000)}`);

  for (const runtime of RUNTIMES) {
    const { name, command } = runtime;
    const reflectory = (...args: string[]) => spawn(project, [...command, BIN, ...args]);

    await t.step(`${name}: wrong usage exits with 2 and a failure with 1, each with its cause`, async () => {
      const cases: [string[], number, RegExp][] = [
        [["optimise"], 2, /There is no command "optimise"/],
        [["optimize", "--wat"], 2, /--wat[^]*See: reflectory optimize --help/],
        [["examples", "absent.csv", "--input", "text"], 1, /absent.csv: there is no such file/],
        [["optimize", "--embedded", "items.csv"], 1, /needs the optional package node-llama-cpp/],
      ];
      for (const [args, code, message] of cases) {
        const result = await finished(reflectory(...args));
        assert.match(result.err, message);
        assert.deepEqual([result.code, result.out], [code, ""]);
      }
    });

    await t.step(`${name}: a pipe gets all of a long output, and may be closed early`, async () => {
      const long = ["examples", "long.csv", "--input", "text"];
      assert.equal((await finished(reflectory(...long))).out.trim().split("\n").length, 20_000);
      const child = reflectory(...long);
      await child.stdout.cancel();
      assert.deepEqual([await child.stderr.text(), (await child.status).code], ["", 0]);
    });

    await t.step(`${name}: Ctrl-C says how to go on, and the runtime adds no warning`, async () => {
      const answer = Promise.withResolvers<string>();
      await using server = serve(() => {
        if (server.requests.length === 1) child.kill("SIGINT");
        return answer.promise;
      });
      const child = spawn(project, optimize(runtime, server.url, `interrupted-${name}`));
      const { code, err } = await finished(child);
      answer.resolve("");
      assert.match(err, /Interrupted. The same command/);
      assert.doesNotMatch(err, /\wWarning/);
      assert.equal(code, 1);
    });
  }

  const node = RUNTIMES.find(({ name }) => name === "Node");
  await t.step({
    name: "the linked command starts Node by itself",
    ignore: !node,
    async fn() {
      const PATH = dirname(node!.command[0]) + delimiter + Deno.env.get("PATH");
      assert.match(await sh(project, [join(project, BIN), "optimize", "--help"], { PATH }), /--max-calls/);
    },
  });
}
