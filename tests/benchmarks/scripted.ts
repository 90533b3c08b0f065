import type { Model } from "../../lib/mod.ts";
import type { ChatRequest, Reply } from "../../lib/models/model.ts";

/** A model that gives one reply to everything, and keeps the requests. */
export function replying(reply: string | Partial<Reply>): Model & { requests: ChatRequest[] } {
  const requests: ChatRequest[] = [], given = typeof reply === "string" ? { text: reply } : reply;
  return {
    name: "scripted",
    identity: { reply },
    requests,
    chat(request) {
      requests.push(request);
      return Promise.resolve({ text: "", finish: "stop", usage: {}, ...given });
    },
  };
}

/** A reply that calls one tool. */
export function calling(name: string, args: unknown): Partial<Reply> {
  return { toolCalls: [{ id: "call", type: "function", function: { name, arguments: JSON.stringify(args) } }] };
}
