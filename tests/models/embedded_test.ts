// Not quick: it sets HF_ENDPOINT, as benchmarks/files_test.ts does, so the two cannot run side by side.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gguf } from "@huggingface/gguf";
import * as fc from "fast-check";
import { embedded } from "reflectory";
import { withToolCalls } from "../../lib/models/embedded/engine.ts";
import { encodings } from "../../lib/models/embedded/quantize.ts";
import { locate } from "../../lib/models/embedded/source.ts";
import { chatTokenizer } from "../../lib/models/embedded/template.ts";
import { scratch, serve } from "../support/scripted.ts";

Deno.test("a quantized block decodes to within a step of its weights", () => {
  const block = fc.array(fc.integer({ min: -1000, max: 1000 }).map((n) => n / 500), { minLength: 32, maxLength: 32 });
  fc.assert(
    fc.property(block, (weights) => {
      const [q4, q8] = [encodings.Q4_0, encodings.Q8_0].map(({ encode }) =>
        new DataView(encode(Float32Array.from(weights)).buffer)
      );
      const peak = Math.max(...weights.map(Math.abs));
      weights.forEach((weight, i) => {
        assert.ok(Math.abs(q8.getInt8(2 + i) * q8.getFloat16(0, true) - weight) <= peak / 200);
        assert.ok(
          Math.abs(((q4.getUint8(2 + i % 16) >> (i < 16 ? 0 : 4) & 15) - 8) * q4.getFloat16(0, true) - weight) <=
            peak / 7.9,
        );
      });
    }),
    { seed: 1 },
  );
});

/** The files of a model with one tensor, and the hub that serves them. */
function hub(changes: Record<string, unknown> = {}) {
  const header = Buffer.from(
    JSON.stringify({
      "model.layers.0.self_attn.q_proj.weight": { dtype: "BF16", shape: [4, 32], data_offsets: [0, 256] },
    }),
  );
  const sizes = {
    num_hidden_layers: 1,
    max_position_embeddings: 8,
    hidden_size: 32,
    intermediate_size: 32,
    num_attention_heads: 8,
    num_key_value_heads: 8,
  };
  const files: Record<string, unknown> = {
    "config.json": {
      model_type: "llama",
      vocab_size: 49152,
      ...sizes,
      rms_norm_eps: 0.5,
      rope_theta: 100,
      bos_token_id: 1,
      eos_token_id: 1,
    },
    "tokenizer.json": {
      model: { vocab: { é: 0 }, merges: [["a", "b"]] },
      added_tokens: [{ id: 1, content: "<end>", special: true }],
    },
    "tokenizer_config.json": { chat_template: "T" },
    "model.safetensors": Buffer.concat([
      Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
      header,
      Buffer.alloc(256, 63),
    ]),
    ...changes,
  };
  const asked: string[] = [], previous = Deno.env.get("HF_ENDPOINT");
  const server = serve((_, { url }) => {
    const name = url.split("/").at(-1)!, file = files[name];
    asked.push(name);
    return !file
      ? new Response(null, { status: 404 })
      : file instanceof Uint8Array || file instanceof ReadableStream
      ? new Response(file as BodyInit)
      : Response.json(file);
  });
  Deno.env.set("HF_ENDPOINT", server.origin);
  return {
    asked,
    async [Symbol.asyncDispose]() {
      previous ? Deno.env.set("HF_ENDPOINT", previous) : Deno.env.delete("HF_ENDPOINT");
      await server[Symbol.asyncDispose]();
    },
  };
}

Deno.test("a model is downloaded and converted once, into a file that another GGUF reader reads", async () => {
  using store = scratch();
  await using server = hub();
  const labels = new Set<string>(),
    file = await locate("owner/tiny", "Q4_0", store.path).file(({ label }) => labels.add(label));
  const { metadata, tensorInfos } = await gguf(file, { allowLocalFile: true });
  assert.partialDeepStrictEqual(metadata, {
    version: 3,
    "llama.rope.freq_base": 100,
    "tokenizer.ggml.tokens": ["é", "<end>"],
    "tokenizer.ggml.token_type": [1, 3],
    "tokenizer.ggml.merges": ["a b"],
  });
  assert.partialDeepStrictEqual(tensorInfos, [{ name: "blk.0.attn_q.weight", shape: [32n, 4n], dtype: 2 }]);
  assert.ok(labels.has("Downloading model.safetensors") && labels.has("Converting tiny"));
  server.asked.length = 0;
  assert.deepEqual([await locate("owner/tiny", "Q4_0", store.path).file(() => {}), server.asked], [file, []]);
  assert.equal(await locate(`${store.path}/owner`, "Q4_0").file(() => {}), file);
});

Deno.test("another family is refused before its weights are fetched", async () => {
  using store = scratch();
  await using server = hub({ "config.json": { model_type: "qwen3" } });
  await assert.rejects(locate("owner/other", "Q4_0", store.path).file(() => {}), /a qwen3 model.*GGUF/);
  assert.deepEqual(server.asked, ["config.json"]);
  assert.throws(() => embedded({ model: "models/absent.gguf" }), /Cannot find the model/);
});

Deno.test("a download that breaks is not taken for the file", async () => {
  using store = scratch();
  let chunks = 0;
  const body = new ReadableStream({
    pull: (stream) =>
      chunks++ < 50 ? stream.enqueue(new Uint8Array(1e5)) : stream.error(new Error("the test cuts the download")),
  });
  await using _ = hub({ "model.gguf": body });
  await assert.rejects(locate("owner/tiny/model.gguf", "Q4_0", store.path).file(() => {}), /Cannot download/);
  assert.ok([...Deno.readDirSync(`${store.path}/owner/tiny`)].every(({ name }) => name.endsWith(".part")));
});

Deno.test("tool calls are taken out of a reply", () => {
  const { text, toolCalls } = withToolCalls(
    'On it.\n<tool_call>\n{"name": "f", "arguments": {"a": {"b": 1}}}\n</tool_call>',
  );
  assert.deepEqual([text, toolCalls![0].function], ["On it.", { name: "f", arguments: '{"a": {"b": 1}}' }]);
});

Deno.test("a template like SmolLM3's gets no date, its header only with tools, and the earlier tool calls", () => {
  const chat_template =
    "{# /system_override #}{{ strftime_now('%Y') }}|{% for tool in tools or [] %}{{ tool | string }}{% endfor %}" +
    "{% for m in messages %}|{{ m.content }}{% endfor %}";
  const characters = {
    fileInfo: { metadata: { tokenizer: { chat_template } } },
    tokens: {},
    tokenize: (text: string) => [...text],
    getTokenAttributes: () => ({}),
  };
  const render = (request: object) => chatTokenizer(characters as never)(request as never).join("");
  assert.equal(render({ messages: [{ role: "user", content: "Hi" }] }), "not given||/no_think/system_override|Hi");
  const call = { role: "assistant", content: null, tool_calls: [{ function: { name: "f", arguments: "{}" } }] };
  assert.equal(
    render({ messages: [{ role: "system", content: "P" }, call], tools: [{ type: "function" }] }),
    'not given|{"type": "function"}|P/no_think|<tool_call>\n{"name": "f", "arguments": {}}\n</tool_call>',
  );
});
