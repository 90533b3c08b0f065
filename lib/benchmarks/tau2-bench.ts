import { z } from "zod";
import { expectedCalls } from "../examples/calls.ts";
import type { Example } from "../examples/example.ts";
import { toolCall } from "../metrics/tools.ts";
import type { Message, Tool } from "../models/model.ts";
import { id, type Loader } from "./benchmark.ts";
import { gitHub, type Read } from "./files.ts";

const REPOSITORY = gitHub("sierra-research/tau2-bench");
const AGENT = "gpt-4.1-2025-04-14";

const message = z.object({
  role: z.enum(["assistant", "user", "tool"]),
  content: z.string().nullish(),
  tool_calls: z.array(z.object({ id, name: z.string(), arguments: z.record(z.string(), z.json()) })).nullish(),
  id: id.nullish(),
  error: z.boolean().nullish(),
});
const simulation = z.object({
  id,
  task_id: id,
  messages: z.array(message),
  reward_info: z.object({ reward: z.number() }).nullish(),
});
const results = z.object({
  info: z.object({ environment_info: z.object({ policy: z.string() }) }),
  simulations: z.array(simulation),
});
const tool = z.object({
  type: z.literal("function"),
  function: z.object({
    name: z.string(),
    description: z.string().optional(),
    parameters: z.record(z.string(), z.unknown()).optional(),
  }),
});

type Simulation = z.infer<typeof simulation>;

/**
 * τ²-bench (Barres and others, 2025) as FLARE uses it: given a conversation so far, make the next tool call. The calls
 * are those of the authors' recorded agent, in the conversations that earned the full reward.
 */
export const tau2: Loader = {
  variants: ["retail", "airline"],
  async load(read, { variant: domain }) {
    const url = `${REPOSITORY}/main/data/tau2/results/final/${AGENT}_${domain}_default_${AGENT}_4trials.json`;
    const runs = await read({ url, copies: [`${domain}/results*.json`] }, results);
    const solved = runs.flatMap((run) => run.simulations).filter(({ reward_info }) => reward_info?.reward === 1);
    const tools = await toolsFor(solved, domain!, read);
    const { policy } = runs[0].info.environment_info;
    const task = {
      description: `Make the next tool call of a customer service agent (${domain}), from the conversation so far.`,
      prompt: "You serve customers with the tools given. Make the one tool call that the conversation needs next.",
      // A fixed turn keeps the policy out of the rewrites. Many chat templates would refuse a second system message.
      turns: [{ input: `This is the policy that you work under.\n\n${policy}`, output: "I will keep to it." }],
      tools,
      metric: toolCall({ tools, freeText: ["summary"] }),
    };
    return { task, examples: solved.flatMap(callsOf) };
  },
};

/** The runs do not record their tools. The authors' training conversations do, for several domains in one file. */
async function toolsFor(simulations: Simulation[], domain: string, read: Read): Promise<Tool[]> {
  const url = `${REPOSITORY}/65bc800e2a6c2c9aeba5e71e3bdeef93098a50c7/data/tau2/sft-v1-small/sft-v1-small-openai/` +
    "train_sft-v1-small.jsonl";
  const rows = await read(
    { url, copies: [`${domain}/tools.json`] },
    z.union([tool, z.object({ tools: z.array(tool) })]),
  );
  const sets = [rows.filter((row) => "function" in row), ...rows.flatMap((row) => "tools" in row ? [row.tools] : [])];
  const used = new Set(
    simulations.flatMap(({ messages }) => messages.flatMap(acceptedCalls(messages))).map(({ name }) => name),
  );
  const tools = sets.find((set) => set.length > 0 && used.isSubsetOf(new Set(set.map((tool) => tool.function.name))));
  if (!tools) throw new Error(`No list of tools has all that the conversations call: ${[...used].join(", ")}`);
  return tools;
}

/** The calls in a message that their tool answered with no error. */
function acceptedCalls(messages: Simulation["messages"]) {
  const accepted = new Set(messages.filter(({ role, error }) => role === "tool" && !error).map(({ id }) => id));
  return ({ tool_calls }: z.infer<typeof message>) => (tool_calls ?? []).filter(({ id }) => accepted.has(id));
}

/** An example for each call that was accepted. */
function callsOf({ id, task_id, messages }: Simulation): Example[] {
  const accepted = new Set(messages.flatMap(acceptedCalls(messages)).map(({ id }) => id));
  const input = messages.slice(messages.findIndex(({ role }) => role === "user")).map((turn): Message => ({
    role: turn.role,
    content: turn.tool_calls?.length ? null : turn.content ?? "",
    tool_call_id: turn.id ?? undefined,
    tool_calls: turn.tool_calls?.map(({ id, name, arguments: given }) => {
      return { id, type: "function", function: { name, arguments: JSON.stringify(given) } };
    }),
  }));
  if (accepted.size === 0) return [];
  return expectedCalls([{ id, input, group: `task ${task_id}` }], { keep: (call) => accepted.has(call.id) });
}
