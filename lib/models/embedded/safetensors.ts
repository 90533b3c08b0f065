import { open } from "node:fs/promises";

/** A tensor in a safetensors file, not yet read. */
export interface StoredTensor {
  name: string;
  shape: number[];
  read(): Promise<Float32Array>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The tensors of a safetensors file of bfloat16 or float32 weights. Buffers of integers are passed over. */
export async function storedTensors(file: string): Promise<StoredTensor[]> {
  const length = Number(new DataView(await readBytes(file, 0, 8)).getBigUint64(0, true));
  const header: Record<string, Entry> = JSON.parse(new TextDecoder().decode(await readBytes(file, 8, length)));
  delete header.__metadata__;
  const weights = Object.entries(header).filter(([, { dtype }]) => dtype !== "I64");
  return weights.map(([name, { dtype, shape, data_offsets: [start, end] }]) => {
    if (dtype !== "BF16" && dtype !== "F32") {
      throw new Error(`Cannot convert ${file}: weights must be BF16 or F32, and ${name} is ${dtype}`);
    }
    const read = async () => {
      const bytes = await readBytes(file, 8 + length + start, end - start);
      if (dtype === "F32") return new Float32Array(bytes);
      const halves = new Uint16Array(bytes);
      const words = new Uint32Array(halves.length); // A bfloat16 is the upper half of a float32.
      for (let i = 0; i < halves.length; i++) words[i] = halves[i] << 16;
      return new Float32Array(words.buffer);
    };
    return { name, shape, read };
  });
}

async function readBytes(file: string, position: number, length: number): Promise<ArrayBuffer> {
  await using handle = await open(file);
  if (position + length > (await handle.stat()).size) {
    throw new Error(`Cannot read ${file}: it is cut short or damaged`);
  }
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) done += (await handle.read(bytes, done, length - done, position + done)).bytesRead;
  return bytes.buffer;
}
