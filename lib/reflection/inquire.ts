import { z } from "zod";
import { isLostCall, type Message, type ModelError, type Reply } from "../models/model.ts";
import type { Reflection } from "../workflow/step.ts";
import type { Consultation } from "./reflect.ts";
import { user } from "./templates.ts";

/** An answer, or in the record the reason that there is none. */
export interface Inquiry<T> {
  record: Reflection;
  value?: T;
  /** The failure, if no reply came at all. */
  lost?: ModelError;
}

/** Asks the reflector for JSON of some shape. The question must spell the shape out, as a server may not enforce it. */
export async function inquire<T>(
  { reflector, node, temperature, maxTokens, labels }: Omit<Consultation, "brief" | "evidence">,
  purpose: Reflection["purpose"],
  question: string[],
  shape: z.ZodType<T>,
): Promise<Inquiry<T>> {
  const messages: Message[] = [user(...question)], record: Reflection = { purpose, node, evidence: [], messages };
  const { $schema: _, ...schema } = z.toJSONSchema(shape);
  try {
    const request = { messages, temperature, maxTokens };
    const reply = await reflector.ask({ ...request, format: { schema } }, ...labels).catch((error) => {
      if (!isLostCall(error) || error.kind !== "rejected") throw error;
      return reflector.ask(request, ...labels); // The server may have no structured output.
    });
    const { value, failure } = readJson(reply, shape);
    return {
      record: { ...record, messages: [...messages, { role: "assistant", content: reply.text }], failure },
      value,
    };
  } catch (error) {
    if (!isLostCall(error)) throw error;
    return { record: { ...record, failure: error.message }, lost: error };
  }
}

/** The JSON object in a reply, or the reason that there is none of this shape. */
export function readJson<T>({ text, finish }: Reply, shape: z.ZodType<T>): { value?: T; failure?: string } {
  if (finish === "length") return { failure: "The reply was cut off by the token limit." };
  try {
    return { value: shape.parse(JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))) };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    return { failure: `The reply was not JSON of the form asked for. ${reason}` };
  }
}
