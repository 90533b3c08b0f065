import { checkOptions } from "../text/options.ts";
import { blueprintOf } from "./blueprint.ts";
import type { Nodes } from "./nodes.ts";
import type { Task } from "./task.ts";

/** What `workflow()` takes. */
export interface WorkflowOptions extends Pick<Task, "description" | "metric" | "demonstrations"> {
  nodes: Nodes;
}

/** A task of several model calls and functions. */
export function workflow(options: WorkflowOptions): Task {
  checkOptions("workflow()", options, ["nodes", "metric", "description", "demonstrations"]);

  return { ...options, prompt: blueprintOf(options.nodes).prompt };
}
