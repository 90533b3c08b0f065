// A tool-calling agent on the AI SDK, which answers questions for a bike shop. It knows nothing of Reflectory.
import { generateText, type LanguageModel, stepCountIs, tool } from "ai";
import { z } from "zod";
import shipped from "./prompts.json" with { type: "json" };
import shop from "./shop.json" with { type: "json" };

export const PROMPTS: Readonly<Record<string, string>> = shipped;

const lookUp = (table: Record<string, unknown>, key: string) => table[key.toLowerCase()] ?? "There is no such entry.";

/** The answer to a customer's question. */
export async function answer(question: string, model: LanguageModel, prompts = PROMPTS): Promise<string> {
  const { text } = await generateText({
    model,
    system: prompts.system,
    prompt: question,
    stopWhen: stepCountIs(5),
    tools: {
      orders: tool({
        description: prompts.ordersTool,
        inputSchema: z.object({ key: z.string() }),
        execute: ({ key }) => lookUp(shop.orders, key),
      }),
      parts: tool({
        description: prompts.partsTool,
        inputSchema: z.object({ key: z.string() }),
        execute: ({ key }) => lookUp(shop.parts, key),
      }),
    },
  });
  return text;
}
