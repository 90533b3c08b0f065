// An application on the openai package, which routes support tickets. It knows nothing of Reflectory.
import OpenAI from "openai";
import shipped from "./prompts.json" with { type: "json" };

export const PROMPTS: Readonly<Record<string, string>> = shipped;

const TEAMS = ["Billing", "Repairs", "Shipping", "Software", "Sales"];
const schema = { type: "object", properties: { team: { enum: TEAMS } }, required: ["team"] };

/** The team for a ticket. */
export async function route(ticket: string, prompts = PROMPTS, client = new OpenAI(), model = "gpt-4.1-mini") {
  const { choices } = await client.chat.completions.create({
    model,
    messages: [{ role: "system", content: prompts.system }, { role: "user", content: ticket }],
    response_format: { type: "json_schema", json_schema: { name: "routing", schema } },
    temperature: 0,
  });
  return JSON.parse(choices[0].message.content ?? "").team as string;
}
