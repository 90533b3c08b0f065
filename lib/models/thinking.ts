import { z } from "zod";
import type { SendOptions } from "./define.ts";
import type { Thinking } from "./providers.ts";

/** Checks the switch. */
export const thinkingSchema: z.ZodType<Thinking | undefined> = z.union(
  [z.boolean(), z.enum(["low", "medium", "high"])],
  'must be true, false, "low", "medium" or "high"',
).optional();

/** Says so if a model has thought although it was told not to. */
export function checkThought(
  name: string,
  thinking: Thinking | undefined,
  hasThought: boolean,
  { notify }: SendOptions,
): void {
  if (thinking === false && hasThought) notify?.(`${name} thinks although its thinking is switched off.`);
}
