import { evaluate, type Example, type Task } from "reflectory";
import type { Contest } from "../entrant.ts";

/** Ends the search, and answers the test as our library sends a task. */
export async function answer(contest: Contest, changes: Pick<Task, "prompt" | "turns">): Promise<string[]> {
  const examples = contest.endSearch().map((input, i) => ({ id: `${i}`, input }));
  const replies = examples.map(() => "");
  const collect = (reply: string, { id }: Example) => {
    replies[Number(id)] = reply;
    return 0;
  };
  await evaluate({ task: { ...contest.task, ...changes, metric: collect }, examples, model: contest.models.task });
  return replies;
}
