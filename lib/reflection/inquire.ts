import { z } from "zod";
import { isLostCall, type Message, type ModelError, type Reply } from "../models/model.ts";
import { mended } from "./escapes.ts";
import type { Case, Observation } from "./evidence.ts";
import { open, type ReflectorRequest } from "./reflect.ts";
import type { Reflection } from "./reflector.ts";
import { user } from "./templates.ts";

/** An answer, or in the record the reason that there is none. */
export interface JsonAnswer<T> {
  record: Reflection;
  value?: T;
  /** The failure, if no reply came at all. */
  lost?: ModelError;
}

/** A question whose answer is JSON. */
export interface JsonQuestion<T> extends Pick<Reflection, "purpose"> {
  evidence?: readonly Observation[];
  /** It must spell the shape out, as a server may not enforce it. */
  write(cases: Case[]): Message[];
  /** What the server is asked to hold the reply to. */
  wanted: z.ZodType;
  /** What is accepted, which may be looser: too many edits are cut in code, and do not spoil the others. */
  accepted: z.ZodType<T>;
}

type Asking = Omit<ReflectorRequest, "brief" | "evidence">;

/** Asks for JSON, with as much evidence as fits. A server that refuses the schema is asked again without it. */
export async function askJson<T>(asking: Asking, question: JsonQuestion<T>): Promise<JsonAnswer<T>> {
  const { purpose, evidence = [], write, wanted, accepted } = question;
  const { node, temperature, maxTokens } = asking;
  const record: Reflection = { purpose, node, evidence: [], messages: [] };
  const settings = { temperature, maxTokens };
  const request = { ...asking, evidence };
  const schema = schemaOf(wanted);
  try {
    const reply = await open(request, record, { ...settings, format: { schema } }, write).catch((error) => {
      if (!isLostCall(error) || error.kind !== "rejected") throw error;
      return open(request, record, settings, write);
    });
    const { value, failure } = readJson(reply, accepted);
    return { record: { ...record, failure }, value };
  } catch (error) {
    if (!isLostCall(error)) throw error;
    return { record: { ...record, failure: error.message }, lost: error };
  }
}

/** The same for a fixed question, with no evidence and one shape. */
export function inquire<T>(
  asking: Asking,
  purpose: Reflection["purpose"],
  question: string[],
  shape: z.ZodType<T>,
): Promise<JsonAnswer<T>> {
  return askJson(asking, { purpose, write: () => [user(...question)], wanted: shape, accepted: shape });
}

/** A shape as the JSON schema of a request. */
export function schemaOf(shape: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...schema } = z.toJSONSchema(shape);
  return schema;
}

/** The JSON object in a reply, or the reason that there is none of this shape. */
export function readJson<T>({ text, finish }: Reply, shape: z.ZodType<T>): { value?: T; failure?: string } {
  if (finish === "length") return { failure: "The reply was cut off by the token limit." };
  try {
    return { value: shape.parse(JSON.parse(mended(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)))) };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    return { failure: `The reply was not JSON of the form asked for. ${reason}` };
  }
}
