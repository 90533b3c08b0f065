import { askJson, type JsonAnswer, type JsonQuestion } from "../../reflection/inquire.ts";
import type { Reflection } from "../../reflection/reflector.ts";
import type { Search } from "../optimizer.ts";

/** What each of GTBP's questions to the reflector has in common. */
export interface Context {
  search: Search;
  temperature: number;
  maxTokens: number;
  maxWords?: number;
}

/** A question about a node. */
export interface NodeQuestion<T> extends JsonQuestion<T>, Pick<Reflection, "node"> {
  /** The name of the draw, within the iteration. */
  labels?: string[];
}

/** Asks the reflector, under a draw of the iteration and the node. */
export function consult<T>(
  { search, temperature, maxTokens }: Context,
  question: NodeQuestion<T>,
): Promise<JsonAnswer<T>> {
  const { purpose, node } = question;
  const labels = [purpose, search.iteration, node, ...question.labels ?? []];
  return askJson({ reflector: search.reflector, node, temperature, maxTokens, labels }, question);
}
