import type { Example, Input } from "../examples/example.ts";
import { type ChatRequest, type Model, ModelError, type Reply } from "../models/model.ts";

/** What a search changes: the prompt of each tunable node, by name. */
export type Prompts = Readonly<Record<string, string>>;

/** What a node is given: an example less its target, and the outputs of the nodes that it needs. */
export interface Given {
  input: Input;
  column?: string;
  outputs: Readonly<Record<string, string>>;
}

/** A model call, which may have a model of its own, or a plain function. */
export type Node =
  & { needs?: readonly string[]; model?: Model }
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
    if ("run" in node) return { text: await call(name, () => node.run(given)), finish: "stop" };
    const { usage: _, ...output } = await ask(node.request(prompts[name], given), name);
    return output;
  };
  for (const [name, node] of Object.entries(workflow)) started.set(name, start(name, node));
  await Promise.allSettled(started.values());
  return Object.fromEntries(await Promise.all([...started].map(async ([name, output]) => [name, await output])));
}

/** The text of each output. */
export function textsOf(trace: Readonly<Record<string, Output>>): Record<string, string> {
  return Object.fromEntries(Object.entries(trace).map(([node, { text }]) => [node, text]));
}

async function call(name: string, run: () => string | Promise<string>): Promise<string> {
  try {
    const text = await run();
    if (typeof text !== "string") throw new TypeError(`it must return text, and returned ${typeof text}`);
    return text;
  } catch (cause) {
    if (cause instanceof ModelError) throw cause; // An outage in a function that asks a model is still an outage.
    throw new Error(`Node "${name}" failed: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
