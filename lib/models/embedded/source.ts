import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { download, DownloadRefused, type Transfer, writeWhole } from "../download.ts";
import { convert, type ModelFiles } from "./convert.ts";
import type { Quantization } from "./quantize.ts";

/** Where a model's weights come from. */
export interface WeightSource {
  /** Tells these weights from any others, wherever they are kept. */
  id: string;
  /** The path of the GGUF file, downloaded and converted on first use. */
  file(progress: (transfer: Transfer) => void, signal?: AbortSignal): Promise<string>;
}

/** The source for a GGUF file, a folder, "owner/repository" or "owner/repository/file.gguf". */
export function locate(model: string, quantization: Quantization, store: string = defaultStore()): WeightSource {
  if (existsSync(model)) return local(resolve(model), quantization, store);
  const [, repository, gguf] = model.match(/^(\w[\w.-]*\/(?![\w.-]*\.gguf$)\w[\w.-]*)(?:\/((?!.*\.\.).+\.gguf))?$/) ??
    [];
  if (!repository) {
    throw new Error(`Cannot find the model ${model}: it is no file or folder, nor a Hugging Face "owner/repository"`);
  }
  const downloads = join(store, repository);
  const fetched = async (name: string, progress: (transfer: Transfer) => void, signal?: AbortSignal) => {
    const url = `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${repository}/resolve/main/${name}`;
    const file = join(downloads, name);
    if (!existsSync(file)) await download(url, file, { token: process.env.HF_TOKEN, progress, signal });
    return file;
  };
  if (gguf) return { id: model, file: (progress, signal) => fetched(gguf, progress, signal) };
  return {
    id: `${model} ${quantization}`,
    async file(progress, signal) {
      const files: ModelFiles = (name) =>
        fetched(name, progress, signal).catch((error) => {
          if (error instanceof DownloadRefused && error.status === 404) return undefined;
          throw error;
        });
      const file = await convertOnce(model, files, quantization, `${downloads}.${quantization}.gguf`, progress, signal);
      await rm(downloads, { recursive: true, force: true });
      return file;
    },
  };
}

function defaultStore(): string {
  return process.env.REFLECTORY_MODELS ?? join(homedir(), ".cache", "reflectory", "models");
}

function local(path: string, quantization: Quantization, store: string): WeightSource {
  const inside = statSync(path).isDirectory() && readdirSync(path).map((name) => join(path, name));
  const shards = inside ? inside.filter((file) => file.endsWith(".safetensors")).sort() : [];
  if (shards.length > 0) {
    const id = `${fingerprint(shards)}.${quantization}`;
    const target = join(store, `${id}.gguf`);
    const files: ModelFiles = (name) => Promise.resolve(existsSync(join(path, name)) ? join(path, name) : undefined);
    return { id, file: (...watch) => convertOnce(basename(path), files, quantization, target, ...watch) };
  }
  const ggufs = inside ? inside.filter((file) => file.endsWith(".gguf")) : [path];
  if (ggufs.length !== 1) throw new Error(`${path} must hold safetensors or one GGUF file: it has ${ggufs.length}`);
  return { id: fingerprint(ggufs), file: () => Promise.resolve(ggufs[0]) };
}

async function convertOnce(
  name: string,
  files: ModelFiles,
  quantization: Quantization,
  target: string,
  progress: (transfer: Transfer) => void,
  signal?: AbortSignal,
): Promise<string> {
  if (existsSync(target)) return target;
  const report = (bytes: number, total: number) => {
    signal?.throwIfAborted();
    progress({ label: `Converting ${basename(name)}`, bytes, total });
  };
  await writeWhole(target, await convert(name, files, quantization, report));
  return target;
}

/** A hash of samples from all through the files: hashing gigabytes at each start would take too long. */
function fingerprint(files: string[]): string {
  const hash = createHash("sha256");
  const block = new Uint8Array(4096);
  for (const path of files) {
    const { size } = statSync(path);
    const descriptor = openSync(path, "r");
    try {
      for (let i = 0; i < 256; i++) {
        const length = readSync(descriptor, block, 0, block.length, Math.floor(size * i / 256));
        hash.update(block.subarray(0, length));
      }
    } finally {
      closeSync(descriptor);
    }
  }
  return hash.digest("hex").slice(0, 16);
}
