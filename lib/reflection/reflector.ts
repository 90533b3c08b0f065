import { z } from "zod";
import { messageSchema } from "../examples/example.ts";
import { type ChatRequest, type Reply, withOwnLimit } from "../models/model.ts";

/** A way to ask the reflector. */
export interface Reflector {
  /** The labels name the draw: asking again under the same labels gives the same reply. */
  ask(request: ChatRequest, ...labels: (string | number)[]): Promise<Reply>;
  contextTokens?: number;
  /** What the user has told the reflector, as a paragraph to put in a request. */
  notes?: string;
}

/** The same reflector, for requests whose limits are ours and not the user's, and so grow if a reply is cut off. */
export function withOwnLimits(reflector: Reflector): Reflector {
  return { ...reflector, ask: (request, ...labels) => reflector.ask(withOwnLimit(request), ...labels) };
}

const copySchema = z.object({ example: z.string(), text: z.string() });

/** Checks a reflection. */
export const reflectionSchema = z.object({
  /** A `start` writes a first prompt from data, and a `target` is what a node should have said. */
  purpose: z.enum(["rewrite", "judge", "review", "example", "start", "target"]),
  node: z.string(),
  /** The training examples that it was shown. */
  evidence: z.array(z.string()),
  /** What was sent and said, in order. */
  messages: z.array(messageSchema),
  /** What the reflector found wrong, where it was asked to say so. */
  diagnosis: z.string().optional(),
  /** The edits that it asked for and that were not made, each with the reason. */
  refused: z.array(z.string()).optional(),
  /** The candidate that it wrote or chose. */
  candidate: z.int().nonnegative().optional(),
  /** Why it gave none. */
  failure: z.string().optional(),
  /** What was left out of the evidence, to fit the reflector's context. */
  cut: z.string().optional(),
  copies: z.array(copySchema).optional(),
});

/** One exchange with the reflector. */
export type Reflection = z.infer<typeof reflectionSchema>;

/** Words of a prompt that come from an example. */
export type Copy = z.infer<typeof copySchema>;
