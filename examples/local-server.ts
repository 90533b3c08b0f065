// The chat API over embedded models, so that an application can be tried with no key. It is no server to deploy.
import { embedded, type Model } from "reflectory";

/** Serves some models of Hugging Face on this machine's own address, each under the last part of its name. */
export function serveLocally(port: number, ...models: Parameters<typeof embedded>[0][]): string {
  const byName = new Map(models.map(embedded).map((model): [string, Model] => [model.name, model]));
  Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, async (request) => {
    const { model, messages, temperature, max_tokens: maxTokens, response_format: wanted } = await request.json();
    const format = wanted && { schema: wanted.json_schema.schema };
    const { text, finish, usage } = await byName.get(model)!.chat({ messages, temperature, maxTokens, format });
    return Response.json({
      choices: [{ finish_reason: finish, message: { role: "assistant", content: text } }],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output },
    });
  }).unref();
  return `http://127.0.0.1:${port}/v1`;
}
