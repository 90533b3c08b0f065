import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { embedded, loadBenchmark, type Model } from "reflectory";
import { command, UsageError } from "../../lib/cli/command.ts";
import { ReplyCache } from "../../lib/models/cache.ts";
import { runCell } from "./cell.ts";
import { ENTRANTS } from "./entrants/all.ts";
import { isFinished, readCells, writeCell } from "./results.ts";
import { tables } from "./table.ts";
import { HELD_OUT, TERMS, TUNING } from "./terms.ts";

const OUTPUTS = fileURLToPath(new URL("../../outputs", import.meta.url));
const TASKS = [...TUNING, ...HELD_OUT];
const NAMES = ENTRANTS.map(({ name }) => name);

const HELP = `Runs the cells of the arena that are not finished, and prints its tables. See docs/measurements/arena.md.

deno task arena [--task NAME]... [--entrant NAME]... [--table]

  --task NAME        ${TUNING.join(", ")} by default; ${HELD_OUT.join(", ")} run only if named
  --entrant NAME     ${NAMES.join(", ")}; all by default
  --table            runs nothing
  --development      uses other rows, to tune an optimizer on
  --from FOLDER      reads the benchmarks from here instead of downloading them
  --cache FOLDER     keeps the replies, which quote rows; outputs/runs/arena by default
  --results FOLDER   outputs/recorded/arena by default, or under --development a folder in the cache
  --threads N        for the model; every core by default`;

const options = {
  task: { type: "string", multiple: true },
  entrant: { type: "string", multiple: true },
  table: { type: "boolean" },
  development: { type: "boolean" },
  from: { type: "string" },
  cache: { type: "string", default: join(OUTPUTS, "runs", "arena") },
  results: { type: "string" },
  threads: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

await command("arena", async () => {
  const { values: flags } = parseArgs({ args: Deno.args, options });
  if (flags.help) return console.log(HELP);
  const draw = flags.development ? "development" : "arena";
  const allowed = flags.development ? TUNING : TASKS;
  const tasks = flags.task ? chosen("--task", flags.task, allowed) : TUNING;
  const names = chosen("--entrant", flags.entrant ?? NAMES, NAMES);
  const entrants = ENTRANTS.filter(({ name }) => names.includes(name));
  if (flags.threads !== undefined && !/^[1-9]\d*$/.test(flags.threads)) {
    throw new UsageError(`--threads must be a whole number above 0: received ${flags.threads}`);
  }
  const folder = flags.results ??
    (flags.development ? join(flags.cache, "development") : join(OUTPUTS, "recorded", "arena"));
  const foreign = readCells(folder).find((cell) => cell.draw !== draw);
  if (foreign) throw new UsageError(`${folder} holds cells of the ${foreign.draw} draw. Give other --results.`);

  if (!flags.table) {
    const model = embedded({ threads: flags.threads ? Number(flags.threads) : undefined });
    const cache = new ReplyCache(join(flags.cache, "replies.sqlite"));
    const venue = { model: withProgress(model), cache, terms: TERMS, draw } as const;
    for (const entrant of entrants) {
      for (const task of tasks) {
        if (isFinished(folder, task, entrant.name)) continue;
        console.error(`Running ${entrant.name} on ${task}`);
        writeCell(folder, await runCell(venue, task, await loadBenchmark(task, { from: flags.from }), entrant));
      }
    }
    await model.close();
  }

  const cells = readCells(folder);
  const begun = allowed.filter((task) => TUNING.includes(task) || cells.some((cell) => cell.task === task));
  console.log("%s", tables(cells, flags.task ? tasks : begun, entrants));
});

/** The known names that a flag gives, in their own order. */
function chosen<Name extends string>(flag: string, given: readonly string[], known: readonly Name[]): Name[] {
  const unknown = given.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new UsageError(`${flag} must be one of ${known.join(", ")}: received ${unknown}`);
  return known.filter((name) => given.includes(name));
}

/** The model, with a line for every 50 requests that the cache did not answer. */
function withProgress(model: Model): Model {
  let replies = 0;
  return {
    ...model,
    async chat(request, options) {
      const reply = await model.chat(request, options);
      if (++replies % 50 === 0) console.error(`  ${replies} new replies`);
      return reply;
    },
  };
}
