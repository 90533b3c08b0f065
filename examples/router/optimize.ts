import OpenAI from "openai";
import { type AppContext, endpoint, exactMatch, exportRun, openRun, program, readExamples, split } from "reflectory";
import { PROMPTS, route } from "./app.ts";

const [file, model] = process.argv.slice(2);
const call = (ticket: string, { prompts, fetch }: AppContext) => route(ticket, prompts, new OpenAI({ fetch }), model);
const task = program({ prompts: PROMPTS, metric: exactMatch(), run: call });
const data = split(await readExamples(file, { input: "text", target: "team" }));
const run = await (await openRun("runs/router", { task, data, model: endpoint({ model }) })).finish();
console.log((await run.test()).sentence, await exportRun(run));
