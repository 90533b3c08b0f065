// A user's program, which is run as a script and as a notebook's cells. With FIRST_STEP it leaves the run unfinished.
import process from "node:process";
import { endpoint, type Example, exportRun, openRun, readExamples, split } from "reflectory";

const metric = (output: string, { target }: Example): number => output === target ? 1 : 0;
const run = await openRun(process.env.RUN!, {
  task: { description: "Route an item.", prompt: "Name the team. topic0=team0", metric },
  data: split(await readExamples("items.csv", { input: "text", target: "team" })),
  model: endpoint({ model: "scripted" }),
});
await run.step();
if (process.env.FIRST_STEP) process.exit();

await run.finish();

await run.test();

await exportRun(run);
