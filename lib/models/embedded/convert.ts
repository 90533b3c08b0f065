import { readFile } from "node:fs/promises";
import { bertMetadata, bertTensors } from "./bert.ts";
import { ggufBytes, type MetadataValue, type Tensor } from "./gguf.ts";
import { encodings, type Quantization } from "./quantize.ts";
import { type StoredTensor, storedTensors } from "./safetensors.ts";

/** Finds a file of the model by name, fetching it if need be. Undefined if the model has no such file. */
export type ModelFiles = (name: string) => Promise<string | undefined>;

interface Config {
  model_type: string;
  vocab_size: number;
  num_hidden_layers: number;
  max_position_embeddings: number;
  hidden_size: number;
  intermediate_size: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

interface Tokenizer {
  model: { vocab: Record<string, number>; merges: (string | string[])[] };
  added_tokens: { id: number; content: string; special: boolean }[];
}

/** SmolLM2 and SmolLM3. `pre` is llama.cpp's name for the way that the tokenizer splits words. */
const families = [
  { architecture: "llama", vocabulary: 49152, pre: "smollm" },
  { architecture: "smollm3", vocabulary: 128256, pre: "llama-bpe" },
];

const tensorNames: Record<string, string> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "lm_head": "output",
  "input_layernorm": "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "post_attention_layernorm": "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/** SmolLM's or BERT's safetensors as the bytes of a GGUF file. Any other family is refused before its weights are fetched. */
export async function convert(
  name: string,
  files: ModelFiles,
  quantization: Quantization,
  progress: (done: number, total: number) => void,
): Promise<AsyncGenerator<Uint8Array>> {
  const need = async (file: string) => await files(file) ?? Promise.reject(new Error(`${name} has no ${file}`));
  const json = async (file: string) => JSON.parse(await readFile(await need(file), "utf8"));
  const config: Config = await json("config.json");
  if (config.model_type === "bert") {
    const metadata = await bertMetadata(name, json);
    const stored = await storedTensors(await need("model.safetensors"));
    return ggufBytes(metadata, bertTensors(stored, quantization), progress);
  }
  const family = families.find((f) => f.architecture === config.model_type && f.vocabulary === config.vocab_size);
  if (!family) {
    throw new Error(
      `Cannot convert ${name}, a ${config.model_type} model: only SmolLM2, SmolLM3 and BERT are converted. ` +
        `Name a GGUF file of it instead, as a path or as "owner/repository/file.gguf".`,
    );
  }
  const template = (await json("tokenizer_config.json")).chat_template ??
    await readFile(await need("chat_template.jinja"), "utf8");
  const metadata = {
    "general.architecture": family.architecture,
    "general.name": name,
    ...prefixed(family.architecture, dimensions(config)),
    ...prefixed("tokenizer.ggml", { pre: family.pre, ...vocabulary(await json("tokenizer.json"), config) }),
    "tokenizer.chat_template": template,
  };
  const shards = await files("model.safetensors")
    ? ["model.safetensors"]
    : new Set(Object.values<string>((await json("model.safetensors.index.json")).weight_map));
  const stored: StoredTensor[] = [];
  for (const shard of shards) stored.push(...await storedTensors(await need(shard)));
  return ggufBytes(metadata, stored.map((tensor) => converted(tensor, config, quantization)), progress);
}

function prefixed(prefix: string, values: Record<string, MetadataValue>): Record<string, MetadataValue> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}.${key}`, value]));
}

function dimensions(config: Config): Record<string, MetadataValue> {
  return {
    block_count: config.num_hidden_layers,
    context_length: config.max_position_embeddings,
    embedding_length: config.hidden_size,
    feed_forward_length: config.intermediate_size,
    "attention.head_count": config.num_attention_heads,
    "attention.head_count_kv": config.num_key_value_heads,
    "attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "rope.freq_base": { float: config.rope_theta },
  };
}

function vocabulary({ model, added_tokens }: Tokenizer, config: Config): Record<string, MetadataValue> {
  const [NORMAL, CONTROL, USER_DEFINED] = [1, 3, 4];
  const tokens: string[] = [];
  const types: number[] = [];
  for (const [text, id] of Object.entries(model.vocab)) [tokens[id], types[id]] = [text, NORMAL];
  for (const { id, content, special } of added_tokens) {
    [tokens[id], types[id]] = [content, special ? CONTROL : USER_DEFINED];
  }
  return {
    model: "gpt2",
    tokens,
    token_type: types,
    merges: model.merges.map((merge) => [merge].flat().join(" ")),
    bos_token_id: config.bos_token_id,
    eos_token_id: config.eos_token_id,
    add_bos_token: false,
  };
}

function converted({ name, shape, read }: StoredTensor, config: Config, quantization: Quantization): Tensor {
  const [, layer, part] = name.match(/^(?:model\.layers\.(\d+)\.)?(.*)\.weight$/) ?? [];
  const short = tensorNames[part];
  if (!short) throw new Error(`Cannot convert the tensor ${name}, which no SmolLM model has`);
  const rotated = short === "attn_q" || short === "attn_k";
  return {
    name: `${layer ? `blk.${layer}.` : ""}${short}.weight`,
    shape,
    // The embeddings are also the output layer, which suffers most from rounding.
    encoding: encodings[shape.length === 1 ? "F32" : layer ? quantization : "Q8_0"],
    read: rotated
      ? async () => interleaved(await read(), shape, config.hidden_size / config.num_attention_heads)
      : read,
  };
}

/** Rotary embedding pairs a head's two halves in transformers, and neighbouring rows in llama.cpp. */
function interleaved(weights: Float32Array, [rows, columns]: number[], headSize: number): Float32Array {
  const result = new Float32Array(weights.length);
  for (let row = 0; row < rows; row++) {
    const i = row % headSize;
    const from = row - i + (i >> 1) + (i & 1) * headSize / 2;
    result.set(weights.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}
