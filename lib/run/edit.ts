import type { Prompts } from "../program/forward.ts";
import type { Compiled } from "../program/task.ts";
import { objection } from "../reflection/brief.ts";

/** A user's wording as prompts by node, or the reason that it cannot be used. */
export function checkEdit(wording: string | Prompts, { seed, parts }: Compiled): Prompts {
  const nodes = Object.keys(seed), choices = `The tunable nodes are ${nodes.join(", ")}.`;
  const changes = Object.entries(typeof wording === "string" ? { [nodes[0]]: wording } : wording ?? {});
  if (changes.length === 0 || typeof wording === "string" && nodes.length > 1) {
    throw new Error(`Say which node a prompt is for, as in { ${nodes[0]}: "…" }. ${choices}`);
  }
  return Object.fromEntries(changes.map(([node, text]) => {
    if (!nodes.includes(node)) throw new Error(`Cannot change the prompt of "${node}". ${choices}`);
    const prompt = typeof text === "string" ? text.trim() : "", { placeholders } = parts[node];
    const fault = prompt === "" ? "It is empty." : objection(prompt, { prompt: seed[node], placeholders });
    if (fault) throw new Error(`Cannot use this prompt${nodes.length > 1 ? ` for "${node}"` : ""}. ${fault}`);
    return [node, prompt];
  }));
}
