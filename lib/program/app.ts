import type { Input } from "../examples/example.ts";
import type { App } from "./app/declare.ts";
import { appBlueprint } from "./blueprint.ts";
import type { Task } from "./task.ts";

/** What `program()` takes. */
export interface ProgramOptions<Name extends string = string, Given extends Input = Input>
  extends App<Name, Given>, Pick<Task, "metric" | "description"> {
  /** Whether a search may show training examples in the first prompt: "inline", the default, or "none". */
  demonstrations?: "inline" | "none";
}

/**
 * A task that is your own function, with named prompts. What is tuned is then what you ship.
 *
 * ```ts
 * import { exactMatch, program } from "reflectory";
 *
 * const task = program({
 *   prompts: { system: "Name the team for this ticket." },
 *   metric: exactMatch(),
 *   async run(ticket, { prompts, fetch }) {
 *     const messages = [{ role: "system", content: prompts.system }, { role: "user", content: ticket }];
 *     const body = JSON.stringify({ model: "default", messages });
 *     const response = await fetch("http://localhost:8080/v1/chat/completions", { method: "POST", body });
 *     return (await response.json()).choices[0].message.content;
 *   },
 * });
 * ```
 */
export function program<Name extends string, Given extends Input = string>(options: ProgramOptions<Name, Given>): Task {
  const { metric, description, demonstrations, ...app } = options;
  if (demonstrations as string === "turns") {
    throw new RangeError(`A program's 'demonstrations' are "inline" or "none".`);
  }
  return { metric, description, demonstrations, app, prompt: appBlueprint(app).prompt };
}
