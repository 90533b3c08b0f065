// Compares a converted model with what transformers gave: deno run -A tests/agreement/converter.ts NAME [FOLDER]
import { loadEngine } from "../../lib/models/embedded/engine.ts";
import { locate } from "../../lib/models/embedded/source.ts";
import type { Message } from "../../lib/models/model.ts";
import recorded from "../fixtures/transformers.json" with { type: "json" };

/** For each recorded prompt, whether the token ids are the same, and both greedy replies at Q8_0. */
export async function againstTransformers(name: keyof typeof recorded, source: string = name) {
  const engine = await loadEngine(await locate(source, "Q8_0").file(() => {}), { contextTokens: 512 }), rows = [];
  for (const { messages, ids, reply: theirs } of recorded[name]) {
    const request = { messages: messages as Message[], maxTokens: 10 },
      { text: ours } = await engine.reply(request, "");
    rows.push({ sameIds: engine.tokenize(request).join() === ids.join(), sameReply: ours === theirs, ours, theirs });
  }
  await engine.close();
  return rows;
}

if (import.meta.main) console.table(await againstTransformers(Deno.args[0] as keyof typeof recorded, Deno.args[1]));
