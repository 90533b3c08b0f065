import { createOpenAI } from "@ai-sdk/openai";
import { type AppContext, exportRun, openRun, program, readExamples, split, tokenF1 } from "reflectory";
import { answer, PROMPTS } from "./app.ts";

const [file, name] = process.argv.slice(2);
const call = (ask: string, { prompts, fetch }: AppContext) => answer(ask, createOpenAI({ fetch }).chat(name), prompts);
const task = program({ prompts: PROMPTS, metric: tokenF1(), run: call });
const data = split(await readExamples(file, { input: "question", target: "answer" }));
const run = await (await openRun("runs/agent", { task, data, reflector: createOpenAI().chat(name) })).finish();
console.log((await run.test()).sentence, await exportRun(run));
