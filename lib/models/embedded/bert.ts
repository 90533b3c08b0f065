import type { MetadataValue, Tensor } from "./gguf.ts";
import { encodings, type Quantization } from "./quantize.ts";
import type { StoredTensor } from "./safetensors.ts";

const tensorNames: Record<string, string> = {
  "embeddings.word_embeddings": "token_embd",
  "embeddings.token_type_embeddings": "token_types",
  "embeddings.position_embeddings": "position_embd",
  "embeddings.LayerNorm": "token_embd_norm",
  "attention.self.query": "attn_q",
  "attention.self.key": "attn_k",
  "attention.self.value": "attn_v",
  "attention.output.dense": "attn_output",
  "attention.output.LayerNorm": "attn_output_norm",
  "intermediate.dense": "ffn_up",
  "output.dense": "ffn_down",
  "output.LayerNorm": "layer_output_norm",
};

/** GGUF's metadata for a sentence-transformers model such as all-MiniLM-L6-v2, whose files `json` reads. */
export async function bertMetadata(
  name: string,
  // deno-lint-ignore no-explicit-any
  json: (file: string) => Promise<any>,
): Promise<Record<string, MetadataValue>> {
  const config = await json("config.json");
  const { model, normalizer } = await json("tokenizer.json");
  const mean = (await json("1_Pooling/config.json")).pooling_mode_mean_tokens;
  if (!mean || model.type !== "WordPiece" || !normalizer?.lowercase) {
    throw new Error(
      `Cannot convert ${name}: it must be uncased, and pool by the mean. Name a GGUF file of it instead.`,
    );
  }
  const vocabulary: Record<string, number> = model.vocab;
  const tokens: string[] = [];
  // WordPiece marks the pieces that go on with a word, and llama.cpp those that begin one.
  for (const [text, id] of Object.entries(vocabulary)) {
    tokens[id] = /^\[.+\]$/.test(text) ? text : text.startsWith("##") ? text.slice(2) : `▁${text}`;
  }
  const [NORMAL, CONTROL, MEAN] = [1, 3, 1];
  return {
    "general.architecture": "bert",
    "general.name": name,
    "bert.block_count": config.num_hidden_layers,
    "bert.context_length": config.max_position_embeddings,
    "bert.embedding_length": config.hidden_size,
    "bert.feed_forward_length": config.intermediate_size,
    "bert.attention.head_count": config.num_attention_heads,
    "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
    "bert.attention.causal": false,
    "bert.pooling_type": MEAN,
    "tokenizer.ggml.model": "bert",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokens.map((text) => /^\[[A-Z]+\]$/.test(text) ? CONTROL : NORMAL),
    "tokenizer.ggml.token_type_count": config.type_vocab_size,
    "tokenizer.ggml.bos_token_id": vocabulary["[CLS]"],
    "tokenizer.ggml.seperator_token_id": vocabulary["[SEP]"], // GGUF spells it so.
    "tokenizer.ggml.unknown_token_id": vocabulary["[UNK]"],
  };
}

/** The tensors that an embedding needs, under GGUF's names. BERT's pooler is not among them. */
export function bertTensors(stored: readonly StoredTensor[], quantization: Quantization): Tensor[] {
  return stored.flatMap(({ name, shape, read }) => {
    const [, layer, part, kind] = name.match(/^(?:encoder\.layer\.(\d+)\.)?(.*)\.(weight|bias)$/) ?? [];
    if (!tensorNames[part]) return [];
    const encoding = encodings[layer && shape.length === 2 ? quantization : "F32"];
    return { name: `${layer ? `blk.${layer}.` : ""}${tensorNames[part]}.${kind}`, shape, encoding, read };
  });
}
