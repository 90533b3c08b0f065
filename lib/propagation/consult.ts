import { z } from "zod";
import { isLostCall, type Message } from "../models/model.ts";
import type { Case, Observation } from "../reflection/evidence.ts";
import { type Inquiry, readJson } from "../reflection/inquire.ts";
import { open } from "../reflection/reflect.ts";
import type { Search } from "../workflow/optimizer.ts";
import type { Reflection } from "../workflow/step.ts";

/** What each of GTBP's questions to the reflector has in common. */
export interface Context {
  search: Search;
  temperature: number;
  maxTokens: number;
  maxWords?: number;
}

/** A question whose answer is JSON. */
export interface Question<T> extends Pick<Reflection, "purpose" | "node"> {
  /** The name of the draw, within the iteration. */
  labels?: string[];
  evidence?: readonly Observation[];
  /** It must spell the shape out, as a server may not enforce it. */
  write(cases: Case[]): Message[];
  /** What the server is asked to hold the reply to. */
  wanted: z.ZodType;
  /** What is accepted, which is looser: too many edits are cut in code, and do not spoil the others. */
  accepted: z.ZodType<T>;
}

/** Asks for JSON, with as much evidence as fits. A server that refuses the schema is asked again without it. */
export async function consult<T>(
  { search, temperature, maxTokens }: Context,
  question: Question<T>,
): Promise<Inquiry<T>> {
  const { purpose, node, evidence = [], write, wanted, accepted } = question, settings = { temperature, maxTokens };
  const record: Reflection = { purpose, node, evidence: [], messages: [] };
  const labels = [purpose, search.iteration, node, ...question.labels ?? []];
  const consultation = {
    ...settings,
    reflector: search.reflector,
    node,
    brief: { prompt: "", placeholders: [] },
    evidence,
    labels,
  };
  const { $schema: _, ...schema } = z.toJSONSchema(wanted);
  try {
    const reply = await open(consultation, record, { ...settings, format: { schema } }, write).catch((error) => {
      if (!isLostCall(error) || error.kind !== "rejected") throw error;
      return open(consultation, record, settings, write);
    });
    const { value, failure } = readJson(reply, accepted);
    return { record: { ...record, failure }, value };
  } catch (error) {
    if (!isLostCall(error)) throw error;
    return { record: { ...record, failure: error.message }, lost: error };
  }
}
