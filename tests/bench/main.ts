import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { command, UsageError } from "../../lib/cli/command.ts";
import { type Figure, table } from "./figure.ts";

/** Each is a module beside this one, whose default export gives its figures. */
const PARTS: Record<string, string> = {
  calls: "calls to match failures-only, on three simulated tasks",
  peers: "calls and wall time beside gepa and Ax, on a loopback server",
  overhead: "wall time over the critical path, and CPU time for each call",
  study: "how full a study keeps the server",
  growth: "ten times the examples and iterations",
  embedded: "the embedded model against its engine's raw speeds, and beside llama-server",
  claims: "false claims of a gain, and power, under each condition of docs/reference/verdict.md",
  imports: "the time to import each entry",
  explorer: "the explorer at 1,000 candidates, in Chromium",
};

const HELP = `Prints the figures of docs/measurements/performance.md, with their targets. It needs a quiet machine.

deno task bench [PART ...]

${Object.entries(PARTS).map(([name, what]) => `  ${name.padEnd(10)} ${what}`).join("\n")}

With no PART it runs them all, one after another. A missed target is printed as missed, and is no failure.`;

await command("bench", async () => {
  const options = { help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new UsageError(`There is no part "${unknown}". Choose from ${Object.keys(PARTS).join(", ")}.`);

  const machine = `${cpus()[0].model}, ${navigator.hardwareConcurrency} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${machine}; ${Deno.build.target}; Deno ${Deno.version.deno}; load ${Deno.loadavg()[0].toFixed(1)}`);
  const failed: string[] = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    console.log(`\n${name}: ${PARTS[name]}\n`);
    try {
      const since = performance.now(), figures: Figure[] = await (await import(`./${name}.ts`)).default();
      console.log("%s", `${table(figures)}\n\nIt took ${Math.round((performance.now() - since) / 1000)} s.`);
    } catch (error) {
      console.error(error);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Error(`These parts could not be measured: ${failed.join(", ")}`);
});
