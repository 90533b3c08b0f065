import { Buffer } from "node:buffer";
import type { Encoding } from "./quantize.ts";

/** A metadata value. A plain number is an unsigned integer; a list holds strings or signed integers. */
export type MetadataValue = string | boolean | number | { float: number } | string[] | number[];

/** A tensor to write, with its shape outermost first. */
export interface Tensor {
  name: string;
  shape: number[];
  encoding: Encoding;
  read(): Promise<Float32Array>;
}

const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const ALIGNMENT = 32;

/** The bytes of a GGUF file of version 3: the header, then one tensor at a time, so that memory stays small. */
export async function* ggufBytes(
  metadata: Record<string, MetadataValue>,
  tensors: Tensor[],
  progress: (done: number, total: number) => void,
): AsyncGenerator<Uint8Array> {
  const header = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(Object.keys(metadata).length)];
  for (const [key, value] of Object.entries(metadata)) header.push(string(key), Buffer.concat(typed(value)));
  let size = 0;
  let written = 0;
  for (const { name, shape, encoding } of tensors) {
    header.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    header.push(uint32(encoding.id), uint64(size));
    size += aligned(shape.reduce((a, b) => a * b) / 32 * encoding.blockBytes);
  }
  yield padded(Buffer.concat(header));
  for (const { encoding, read } of tensors) {
    const bytes = padded(encoding.encode(await read()));
    yield bytes;
    progress(written += bytes.length, size);
  }
}

function typed(value: MetadataValue): Uint8Array[] {
  if (typeof value === "string") return [uint32(TYPE.string), string(value)];
  if (typeof value === "boolean") return [uint32(TYPE.bool), Uint8Array.of(Number(value))];
  if (typeof value === "number") return [uint32(TYPE.uint32), uint32(value)];
  if (!Array.isArray(value)) return [uint32(TYPE.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  const items = value.map((item) => typeof item === "string" ? string(item) : uint32(item));
  const type = typeof value[0] === "string" ? TYPE.string : TYPE.int32;
  return [uint32(TYPE.array), uint32(type), uint64(value.length), Buffer.concat(items)];
}

const uint32 = (n: number) => Buffer.from(Uint32Array.of(n).buffer);
const uint64 = (n: number) => Buffer.from(BigUint64Array.of(BigInt(n)).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const aligned = (size: number) => Math.ceil(size / ALIGNMENT) * ALIGNMENT;
const padded = (bytes: Uint8Array) => Buffer.concat([bytes], aligned(bytes.length));
