import { z } from "zod";

/** A zod schema as the JSON schema of what it accepts. Anything else is left as it is. */
export function jsonSchemaOf(schema: unknown, context: z.RefinementCtx): unknown {
  const { safeParse, _zod } = Object(schema);
  if (typeof safeParse !== "function") return schema;
  try {
    if (!_zod) throw new Error('It must be of zod 4, which zod 3.25 has as "zod/v4"');
    const { $schema: _, ...plain } = z.toJSONSchema(schema as z.ZodType, {
      io: "input",
      // A server that holds a reply to a schema wants every object closed.
      override: ({ jsonSchema: part }) => void (part.type === "object" && (part.additionalProperties ??= false)),
    });
    return plain;
  } catch (error) {
    context.addIssue({ code: "custom", message: `Cannot make a JSON schema of it. ${(error as Error).message}` });
    return {};
  }
}
