import { type ChatRequest, ModelError, type ReplyFormat } from "../model.ts";

const HEADINGS = { system: "Instructions", user: "The user", assistant: "You", tool: "A tool" };

/** A request as one text to paste. A chat can be held to no format, so that is spelt out. */
export function requestText({ messages, tools, format }: ChatRequest): string {
  if (tools?.length) {
    throw new ModelError("fatal", "A relay cannot call tools. Make it the reflector, beside a model that can.");
  }
  const body = messages.length === 1 ? [messages[0].content] : [
    "This is a conversation so far. Write your next message in it, and nothing else.",
    ...messages.map(({ role, content }) => `=== ${HEADINGS[role]} ===\n${content ?? ""}`),
  ];
  return [...body, format && demandOf(format)].filter(Boolean).join("\n\n") + "\n";
}

/** A request for a fenced reply says so itself. */
function demandOf(format: ReplyFormat): string | undefined {
  if ("schema" in format) return `Your reply must be JSON that fits this schema: ${JSON.stringify(format.schema)}`;
  if (!("labels" in format)) return undefined;
  const count = format.several ? "one or more of these, with commas between them" : "one of these";
  return `Your reply must be only ${count}: ${format.labels.join(", ")}`;
}
