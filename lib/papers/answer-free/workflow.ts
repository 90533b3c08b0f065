import type { ModelNode } from "../../program/nodes.ts";
import type { Task } from "../../program/task.ts";
import { workflow } from "../../program/workflow.ts";
import { checkOptions } from "../../text/options.ts";
import { AIMS } from "./former.ts";

/** Settings of `rewriteThenAnswer()`. */
export interface RewriteThenAnswerOptions {
  /** Whether the answering node sees the context as well as the rewrite. */
  withContext?: boolean;
  /** Changes to the node that rewrites, such as its model. */
  rewrite?: Partial<Omit<ModelNode, "needs">>;
}

/**
 * Makes a task on `{ question, context }` into a workflow of two prompts that an optimizer can tune. `rewrite` makes
 * the question clear from the context, and `answer` has the task's own prompt and format, and sees only the rewrite.
 *
 * ```ts
 * import { rewriteThenAnswer, tokenF1 } from "reflectory";
 *
 * const task = rewriteThenAnswer({ prompt: "Answer in a few words.", metric: tokenF1() }, { withContext: true });
 * ```
 */
export function rewriteThenAnswer(task: Task, options: RewriteThenAnswerOptions = {}): Task {
  checkOptions("rewriteThenAnswer()", options, ["withContext", "rewrite"]);
  const { withContext, rewrite } = options;
  const { metric, description, demonstrations, nodes, template = "{input}", ...answer } = task;
  if (nodes) throw new TypeError("rewriteThenAnswer() takes a task of one prompt, and this is a workflow already.");
  if (!template.includes("{input}")) throw new TypeError("rewriteThenAnswer() needs {input} in the task's template.");
  return workflow({
    description,
    demonstrations,
    metric,
    nodes: {
      rewrite: {
        description: "It rewrites the question, for a node that answers it.",
        prompt: `Rewrite the question with the help of the background. ${AIMS} Reply with the new question only.`,
        template: "background: {context}\n\nquestion: {question}",
        ...rewrite,
      },
      answer: {
        ...answer,
        needs: ["rewrite"],
        template: template.replaceAll("{input}", withContext ? "{context}\n\n{rewrite}" : "{rewrite}"),
      },
    },
  });
}
