// Not quick: it sets the providers' variables, so it cannot run beside other tests.
import assert from "node:assert/strict";
import { endpoint } from "reflectory";
import { addressOf } from "../../lib/models/endpoint/address.ts";
import { providerAt } from "../../lib/models/providers.ts";
import { environment } from "../support/environment.ts";
import { serve } from "../support/scripted.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };
const NAMES = ["OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", "GROQ_API_KEY"];
const only = (set: Record<string, string>) =>
  environment({ ...Object.fromEntries(NAMES.map((name) => [name, undefined])), ...set });

Deno.test("a provider's own key goes to its address, and to no other", () => {
  using _ = only({ GROQ_API_KEY: "groq", AZURE_OPENAI_API_KEY: "azure" });
  const keyAt = (baseURL: string) => addressOf({ baseURL }).key;
  assert.equal(keyAt("https://api.groq.com/openai/v1"), "groq");
  assert.equal(keyAt("https://mine.openai.azure.com/openai/v1"), "azure");
  for (const other of ["https://api.groq.com.example/openai/v1", "https://api.openai.com/v1", "http://localhost/v1"]) {
    assert.equal(keyAt(other), undefined);
  }
  assert.equal(addressOf({ baseURL: "https://api.groq.com/openai/v1", apiKey: "given" }).key, "given");
  using __ = only({ OPENAI_API_KEY: "general" });
  assert.equal(keyAt("https://api.groq.com/openai/v1"), "general");
  assert.deepEqual(providerAt("openrouter.ai").thinking, ["reasoning"]);
});

Deno.test("Azure's variables are read under both of its APIs, and its key is never meant for OpenAI", async () => {
  await using server = serve((_, { url, headers }) =>
    `${url} ${headers.get("api-key") ?? headers.get("authorization")}`
  );
  const sent = async (options: object) =>
    (await endpoint({ model: "m", ...options }).chat(hello)).text.replace(server.origin, "");
  using _ = only({ AZURE_OPENAI_API_KEY: "azure" });
  assert.throws(() => endpoint({ model: "m", apiVersion: "2024-10-21" }), /AZURE_OPENAI_ENDPOINT/);
  assert.equal(await sent({ baseURL: `${server.origin}/openai/v1` }), "/openai/v1/chat/completions Bearer azure");
  using __ = only({ AZURE_OPENAI_API_KEY: "azure", AZURE_OPENAI_ENDPOINT: `${server.origin}/` });
  assert.equal(await sent({}), "/openai/v1/chat/completions Bearer azure");
  using ___ = environment({ OPENAI_API_KEY: "openai" });
  assert.equal(await sent({ apiVersion: "v" }), "/openai/deployments/m/chat/completions?api-version=v azure");
  assert.equal(await sent({ baseURL: `${server.origin}/openai/v1` }), "/openai/v1/chat/completions Bearer azure");
  assert.partialDeepStrictEqual(addressOf({}), { key: "openai" });
});
