import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { targetOf } from "./metric.ts";

/** An example's target, for a metric that needs it in some shape. */
export function shapedTarget<T>(example: Example, schema: z.ZodType<T>, shape: string): T {
  const { data, error } = schema.safeParse(targetOf(example));
  if (error) throw new TypeError(`The target of example ${example.id} must be ${shape}:\n${z.prettifyError(error)}`);
  return data;
}
