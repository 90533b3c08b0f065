import { z } from "zod";
import { messageSchema } from "../../../lib/examples/example.ts";
import type { ReplyFormat } from "../../../lib/models/model.ts";
import { digest } from "../../../lib/text/digest.ts";
import type { Contest } from "../entrant.ts";

/** Strict, so that no setting of a peer's is silently ignored. */
const bodySchema = z.strictObject({
  model: z.enum(["task", "reflector"]),
  messages: z.array(messageSchema).min(1),
  temperature: z.number().optional(),
  max_tokens: z.int().positive().optional(),
  n: z.literal(1).optional(),
  response_format: z.union([
    z.object({ json_schema: z.object({ schema: z.record(z.string(), z.unknown()) }) }),
    z.object({ type: z.literal("text") }),
  ], "Nobody gets a second try without a schema").optional(),
});

/**
 * The chat API's handler, for the models "task" and "reflector". A reply is held to the schema that its request has.
 * With no `response_format`, it is held as ours are: an answer to the task's labels or schema, and a reflection to a
 * fence. A request for plain text is held to nothing.
 */
export function chatCompletions({ task, models }: Contest): (body: unknown) => Promise<object> {
  const { labels, severalLabels: several, schema } = task;
  const formats: Record<keyof typeof models, ReplyFormat | undefined> = {
    task: labels ? { labels, several } : schema && { schema },
    reflector: { fenced: true },
  };
  const samples = new Map<string, number>();

  return async (json) => {
    const { data: body, error } = bodySchema.safeParse(json);
    if (error) throw new TypeError(`The request is not one that the arena serves:\n${z.prettifyError(error)}`);
    const { model: role, messages, temperature, response_format: wanted } = body;
    const asked = wanted && "json_schema" in wanted ? { schema: forGrammar(wanted.json_schema.schema) } : undefined;
    const format = wanted ? asked : formats[role];
    const request = { messages, temperature, format, maxTokens: role === "task" ? task.maxTokens : body.max_tokens };
    // A sampled request that comes again wants another sample.
    const key = digest(request);
    const sample = (samples.get(key) ?? 0) + 1;
    samples.set(key, sample);
    const { text, finish, usage } = await models[role].chat(request, { draw: `${sample}` });
    const { input = 0, output = 0 } = usage;
    return {
      id: key,
      object: "chat.completion",
      model: role,
      choices: [{ index: 0, finish_reason: finish, message: { role: "assistant", content: text } }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    };
  };
}

/** Pydantic writes an optional field with `anyOf`, which the embedded model's grammar knows only as `oneOf`. */
function forGrammar(schema: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema).replaceAll('"anyOf":', '"oneOf":'));
}
