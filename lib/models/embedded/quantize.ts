import { setFloat16 } from "@petamoriken/float16";

/** How weights are stored: about 4.5 or 8.5 bits each. */
export type Quantization = "Q4_0" | "Q8_0";

/** A tensor type of GGUF. */
export interface Encoding {
  id: number;
  /** The size of 32 weights. */
  blockBytes: number;
  encode(weights: Float32Array): Uint8Array;
}

/** The tensor types that the converter writes. A quantized block is a float16 scale, then 32 small integers. */
export const encodings: Record<Quantization | "F32", Encoding> = {
  F32: { id: 0, blockBytes: 128, encode: (weights) => new Uint8Array(weights.buffer) },
  Q4_0: blocks(2, 18, (peak) => peak / -8, (weights, from, inverse, bytes, to) => {
    for (let i = 0; i < 16; i++) {
      const low = Math.min(15, weights[from + i] * inverse + 8.5);
      const high = Math.min(15, weights[from + i + 16] * inverse + 8.5);
      bytes[to + i] = low | high << 4;
    }
  }),
  Q8_0: blocks(8, 34, (peak) => Math.abs(peak) / 127, (weights, from, inverse, bytes, to) => {
    for (let i = 0; i < 32; i++) bytes[to + i] = Math.round(weights[from + i] * inverse);
  }),
};

function blocks(
  id: number,
  blockBytes: number,
  scaleFor: (peak: number) => number,
  pack: (weights: Float32Array, from: number, inverseScale: number, bytes: Uint8Array, to: number) => void,
): Encoding {
  const encode = (weights: Float32Array) => {
    const bytes = new Uint8Array(weights.length / 32 * blockBytes);
    const view = new DataView(bytes.buffer);
    for (let from = 0, to = 0; from < weights.length; from += 32, to += blockBytes) {
      let peak = 0;
      for (let i = from; i < from + 32; i++) if (Math.abs(weights[i]) > Math.abs(peak)) peak = weights[i];
      const scale = scaleFor(peak);
      setFloat16(view, to, scale, true);
      pack(weights, from, scale === 0 ? 0 : 1 / scale, bytes, to + 2);
    }
    return bytes;
  };
  return { id, blockBytes, encode };
}
