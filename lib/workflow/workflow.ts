import type { Example, Input } from "../examples/example.ts";
import type { ChatRequest, Reply } from "../models/model.ts";

/** What a search changes: the prompt of each model node, by name. */
export type Prompts = Readonly<Record<string, string>>;

/** What a node is given: an example less its target, and the outputs of the nodes that it needs. */
export interface Given {
  input: Input;
  column?: string;
  outputs: Readonly<Record<string, string>>;
}

/** A model call with a prompt to tune, or a plain function. */
export type Node =
  & { needs?: readonly string[] }
  & ({ request(prompt: string, given: Given): ChatRequest } | { run(given: Given): string | Promise<string> });

/** Named nodes, each after those it needs. The last gives the output. */
export type Workflow = Readonly<Record<string, Node>>;

/** What a node gave. */
export type Output = Omit<Reply, "usage">;

/** Runs a workflow on one example, each node as soon as its needs are met, and returns every node's output. */
export async function forward(
  workflow: Workflow,
  prompts: Prompts,
  { input, column }: Pick<Example, "input" | "column">,
  ask: (request: ChatRequest, node: string) => Promise<Reply>,
): Promise<Record<string, Output>> {
  const started = new Map<string, Promise<Output>>();
  const start = async (name: string, node: Node): Promise<Output> => {
    const needed = await Promise.all((node.needs ?? []).map(async (need) => [need, (await started.get(need)!).text]));
    const given = { input, column, outputs: Object.fromEntries(needed) };
    if ("run" in node) return { text: await node.run(given), finish: "stop" };
    const { usage: _, ...output } = await ask(node.request(prompts[name], given), name);
    return output;
  };
  for (const [name, node] of Object.entries(workflow)) started.set(name, start(name, node));
  await Promise.allSettled(started.values());
  return Object.fromEntries(await Promise.all([...started].map(async ([name, output]) => [name, await output])));
}
