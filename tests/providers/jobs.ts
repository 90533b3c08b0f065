// deno-lint-ignore-file no-explicit-any
// Three jobs, and a scripted mind that can learn each, behind whatever API.
import { fields, openRun, split, toolCall } from "reflectory";
import { TEAMS, topicExamples, topicModel, topicReflector, topicTask } from "../support/topics.ts";
import { scratch } from "../support/scripted.ts";

const team = { type: "string", enum: TEAMS };
const schema = { type: "object", properties: { team, note: { type: "string" } }, required: ["team"] };
const tools: any = [{ type: "function", function: { name: "route", parameters: schema } }];

const earlier = [
  { role: "user", content: "Who is on duty?" },
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id: "call_1_0", type: "function", function: { name: "route", arguments: '{"team":"red"}' } }],
  },
  { role: "tool", tool_call_id: "call_1_0", content: "Nobody" },
  { role: "assistant", content: "Nobody is." },
];

const rows = topicExamples(8, 48);
export const JOBS: Record<string, any> = {
  labels: { task: topicTask, examples: rows },
  schema: {
    task: { prompt: "Name the team.", schema, metric: fields() },
    examples: rows.map((row) => ({ ...row, target: { team: row.target } })),
  },
  tools: {
    task: { prompt: "Route the ticket.", tools, metric: toolCall({ tools }) },
    examples: rows.map(({ id, input, target }) => ({
      id,
      input: [...earlier, { role: "user", content: input }],
      target: { name: "route", arguments: { team: target } },
    })),
  },
};

const [answerer, reflector] = [topicModel(), topicReflector()];

/** What the mind says to some messages: a text, or a call's name and arguments. */
export async function think(messages: any[], { json = false, tools = false }): Promise<{ text: string; call?: any }> {
  const last = messages.at(-1).content;
  if (last.includes("weather in Lima")) return { text: "", call: { name: "get_weather", input: { city: "Lima" } } };
  if (last.includes("France")) return { text: json ? '{"town":"Paris","isCapital":true}' : "Paris" };
  if (last.includes("1 to 200")) return { text: "one two three ".repeat(70) };
  if (!/topic\d/.test(last)) return { text: "ready" };
  const plain = messages.map(({ role, content }) => ({ role, content: content ?? "" }));
  if (messages[0].role === "user") return await reflector.chat({ messages: plain });
  const { text } = await answerer.chat({ messages: plain });
  if (tools) return { text: "", call: { name: "route", input: { team: text } } };
  return { text: json ? JSON.stringify({ team: text }) : text };
}

/** Runs a job to its verdict, with no setting but the model. */
export async function mainJob(job: string, model: any) {
  using folder = scratch();
  const { task, examples } = JOBS[job];
  const run = await (await openRun(folder.path, { task, data: split(examples), model })).finish();
  const { seed, best, n } = await run.test();
  const outcomes = [...run.steps.flatMap((step) => step.evaluations.flatMap((one) => one.outcomes))];
  const unscored = [...outcomes, ...run.tests[0].seed.flat(), ...run.tests[0].best.flat()]
    .flatMap((outcome) => outcome.kind === "unscored" ? outcome.reason : []);
  const failures = run.steps.flatMap(({ reflections }) => reflections.flatMap(({ failure }) => failure ?? []));
  return {
    result: { prompt: run.best.prompt, seed, best, n, unscored, failures },
    notices: run.notices,
    spent: run.spent,
  };
}
