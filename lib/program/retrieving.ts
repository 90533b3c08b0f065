import { answerF1 } from "../metrics/answers.ts";
import { retrievalAndGeneration } from "../metrics/retrieval.ts";
import { bm25 } from "../retrieval/bm25.ts";
import { checkCount, type Retriever } from "../retrieval/retriever.ts";
import { pin } from "../text/code.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import type { FunctionInput, ModelNode } from "./nodes.ts";
import type { Task } from "./task.ts";
import { workflow } from "./workflow.ts";

/** The text that stored runs know the retrieving node by. */
const RETRIEVE = String
  .raw`async({outputs})=>(awaitindex.search(outputs.query,count)).map((hit)=>corpus[hit.index]).join("\n\n")`;

/** Settings of `retrievalWorkflow()`. */
export interface RetrievalWorkflowOptions extends Partial<Pick<Task, "description" | "metric">> {
  /** The passages to search. */
  corpus: readonly string[];
  /** An index of those passages, such as `embeddings()` makes: by default, BM25. */
  index?: Retriever;
  /** How many passages the answer is given: 5 by default. */
  count?: number;
  /** Changes to the node that writes the query, such as its seed prompt. */
  query?: Partial<Omit<ModelNode, "needs">>;
  /** Changes to the node that answers. Its template has the passages as `{context}`. */
  answer?: Partial<Omit<ModelNode, "needs">>;
}

/**
 * A task that writes a search query, retrieves passages and answers from them, so that its two prompts can move both
 * parts of the score. By default that is `retrievalAndGeneration()` with word-overlap F1, for `{ answer, evidence }`.
 *
 * ```ts
 * import { retrievalWorkflow } from "reflectory";
 *
 * const task = retrievalWorkflow({ corpus: ["A battery lasts about 80 km.", "The frame is aluminium."], count: 1 });
 * ```
 */
export function retrievalWorkflow(options: RetrievalWorkflowOptions): Task {
  checkOptions("retrievalWorkflow()", options, [
    "corpus",
    "index",
    "count",
    "query",
    "answer",
    "description",
    "metric",
  ]);
  const { corpus, count = 5, description = "Answer a question from passages that a search finds." } = options;
  if (!Array.isArray(corpus) || corpus.length === 0 || corpus.some((text) => typeof text !== "string")) {
    throw new TypeError("retrievalWorkflow() needs a 'corpus': a list of passages, each a text");
  }
  checkCount(count);
  const { index = bm25(corpus) } = options;
  if (typeof index?.search !== "function") {
    throw new TypeError("'index' must have a search(): await embeddings() first");
  }
  if ((index.size ?? corpus.length) !== corpus.length) {
    throw new RangeError(`The index has ${index.size} passages, and the corpus ${corpus.length}`);
  }
  return workflow({
    description,
    metric: options.metric ?? retrievalAndGeneration({ generation: answerF1() }),
    nodes: {
      query: {
        description: "Its reply is sent to a search engine, and the answer is written from the passages found.",
        prompt: "Write a search query that will find the facts which the question needs. Reply with the query only.",
        ...options.query,
      },
      context: {
        description: `Finds the ${count} passages that best match the query.`,
        needs: ["query"],
        settings: { corpus: digest(corpus).slice(0, 12), index: index.settings, count },
        run: pin(RETRIEVE, async ({ outputs }: FunctionInput) => {
          const hits = await index.search(outputs.query, count);
          return hits.map((hit) => corpus[hit.index]).join("\n\n");
        }),
      },
      answer: {
        prompt: "Answer the question from the context, in as few words as will do.",
        template: "context: {context}\n\n{input}",
        ...options.answer,
        needs: ["context"],
      },
    },
  });
}
