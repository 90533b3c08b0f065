// deno-lint-ignore-file no-explicit-any
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readExamples } from "reflectory";
import { ROOT } from "../support/cli.ts";
import { completion, fence, serve } from "../support/scripted.ts";

/** A page's code blocks, each with the file that the text before it says to save it as. */
export function blocksOf(page: string): { language: string; code: string; file?: string }[] {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(
    /(?:Save this as `(.+)`:\n\n)?^```(\w+).*\n([^]*?)^```/gm,
  );
  return [...blocks].map(([, file, language, code]) => ({ file, language, code }));
}

const targets = new Map([
  ...await readExamples(join(ROOT, "data/examples/tickets.csv"), { input: "text", target: "team" }),
  ...await readExamples(join(ROOT, "data/examples/invoices.jsonl"), { input: "text", target: "expected" }),
].map(({ input, target }) => [input, typeof target === "string" ? target : JSON.stringify(target)]));

/** It answers well under a long prompt or a careful one, and as a reflector asks for care. */
function reply(messages: any[]): string {
  const [{ role, content: first }] = messages, last = messages.at(-1).content;
  if (first.startsWith("You are grading")) return `Grade: ${/<reply>\s*Sales\s*</.test(first) ? 2 : 5}`;
  if (role === "user") return fence(`${last.includes("one to three edits") ? "ADD: " : ""}Be careful.`);
  return first.length > 500 || first.includes("careful") ? targets.get(last) ?? "Billing" : "Sales";
}

/** A provider for the manual's examples, in the chat, responses and embeddings formats. */
export const provider = () =>
  serve(({ messages, instructions, input }, { url }) => {
    if (url.endsWith("/embeddings")) {
      return Response.json({
        data: input.map((text: string, index: number) => ({ index, embedding: [text.length, 20] })),
      });
    }
    if (messages) return completion(reply(messages), { index: 0 });
    const text = reply([{ role: "system", content: instructions }, { role: "user", content: input }]);
    const output = [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
    return Response.json({
      object: "response",
      status: "completed",
      output,
      usage: { input_tokens: 20, output_tokens: 5 },
    });
  });
