import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { download, DownloadRefused, type Transfer } from "../download.ts";
import { chosenHome, hubAddress, hubToken, inHubCache } from "../hub.ts";
import { removeParts, writeInParts } from "../partial.ts";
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
export function locate(model: string, quantization: Quantization, store?: string): WeightSource {
  const kept = (name: string) => store === undefined ? defaultPlace(name) : join(store, name);
  if (existsSync(model)) return local(resolve(model), quantization, kept);
  const [, repository, gguf] = model.match(/^(\w[\w.-]*\/(?![\w.-]*\.gguf$)\w[\w.-]*)(?:\/((?!.*\.\.).+\.gguf))?$/) ??
    [];
  if (!repository) {
    throw new Error(`Cannot find the model ${model}: it is no file or folder, nor a Hugging Face "owner/repository"`);
  }
  const converted = kept(`${repository}.${quantization}.gguf`);
  const fetched = async (name: string, progress: (transfer: Transfer) => void, signal?: AbortSignal) => {
    const url = `${hubAddress()}/${repository}/resolve/main/${name}`;
    const own = kept(join(repository, name));
    const file = existsSync(own) ? own : inHubCache(repository, name);
    if (file) await removeParts(own);
    else await download(url, own, { token: hubToken(), progress, signal });
    return file ?? own;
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
      const file = await convertOnce(model, files, quantization, converted, progress, signal);
      await rm(kept(repository), { recursive: true, force: true });
      return file;
    },
  };
}

/** What is already in the usual folder stays there, whatever HF_HOME says. */
function defaultPlace(name: string): string {
  const usual = join(process.env.REFLECTORY_MODELS ?? join(homedir(), ".cache", "reflectory", "models"), name);
  const home = chosenHome();
  return home && !process.env.REFLECTORY_MODELS && !existsSync(usual) ? join(home, "reflectory", name) : usual;
}

function local(path: string, quantization: Quantization, kept: (name: string) => string): WeightSource {
  const inside = statSync(path).isDirectory() && readdirSync(path).map((name) => join(path, name));
  const shards = inside ? inside.filter((file) => file.endsWith(".safetensors")).sort() : [];
  if (shards.length > 0) {
    const id = `${fingerprint(shards)}.${quantization}`;
    const target = kept(`${id}.gguf`);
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
  const report = (bytes: number, total: number) => {
    signal?.throwIfAborted();
    progress({ label: `Converting ${basename(name)}`, bytes, total });
  };
  try {
    if (!existsSync(target)) await writeInParts(target, await convert(name, files, quantization, report), "converted");
  } finally {
    await removeParts(target); // A conversion begins again, and writes over what a killed one has left.
  }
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
