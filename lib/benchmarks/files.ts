import { existsSync, globSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { z } from "zod";
import { download, DownloadRefused, type Transfer } from "../models/download.ts";
import { HUB, hubAddress, hubToken } from "../models/hub.ts";
import { removeParts } from "../models/partial.ts";
import { PROJECT } from "../models/project.ts";
import { readRecords, type Selection } from "./records.ts";

/** One of a benchmark's files. It is kept under the last part of its address. */
export interface BenchmarkFile extends Selection {
  url: string;
  /** Whether Hugging Face gives it only to those who have accepted its terms. */
  gated?: boolean;
  /** Glob patterns for the same rows in other layouts. All the files that match the first that matches are read. */
  copies?: string[];
}

/** Where a benchmark's files come from. */
export interface FileOptions {
  /** A folder to read instead of downloading: the benchmark's own, or one that holds that under its name. */
  from?: string;
  /** Where downloads are kept: by default, the project's data/downloads. */
  store?: string;
  /** A server that has each https://HOST/PATH at MIRROR/HOST/PATH. It is never sent a token. */
  mirror?: string;
  /** Hears how a download is going. */
  progress?: (transfer: Transfer) => void;
  signal?: AbortSignal;
}

/** Gives the rows of a source, checked by a schema. */
export type Read = <T>(source: BenchmarkFile, schema: z.ZodType<T>) => Promise<T[]>;

/** The address of a file in a Hugging Face data set. */
export function huggingFace(dataset: string, path: string): string {
  return `${HUB}/datasets/${dataset}/resolve/main/${path}`;
}

/** The address of "owner/repository/revision/path" on GitHub. */
export function gitHub(path: string): string {
  return `https://raw.githubusercontent.com/${path}`;
}

/** Reads the files of the benchmark with this name. */
export function reader(name: string, options: FileOptions): Read {
  const { from, store = join(PROJECT, "data/downloads") } = options;
  return async <T>(source: BenchmarkFile, schema: z.ZodType<T>) => {
    const kept = join(store, name, basename(source.url));
    const fresh = from === undefined && !existsSync(kept);
    if (fresh) await fetchSource(source, kept, options);
    else if (from === undefined) await removeParts(kept);
    const parts: T[][] = [];
    for (const file of from === undefined ? [kept] : find(source, from, name)) {
      try {
        parts.push(await readRecords(file, schema, source));
      } catch (cause) {
        if (fresh) await rm(file); // A proxy's error page, once kept, would fail every later load.
        const advice = from === undefined && !fresh ? "\nDelete the file to download it again." : "";
        throw new Error(`Cannot read ${fresh ? source.url : file}: ${(cause as Error).message}${advice}`, { cause });
      }
    }
    return parts.flat();
  };
}

function find({ url, copies = [] }: BenchmarkFile, from: string, name: string): string[] {
  if (!existsSync(from) || !statSync(from).isDirectory()) throw new Error(`There is no folder ${from}`);
  const folder = existsSync(join(from, name)) ? join(from, name) : from;
  const patterns = [basename(url), ...copies];
  for (const pattern of patterns) {
    const files = globSync(pattern, { cwd: folder });
    if (files.length > 0) return files.sort().map((file) => join(folder, file));
  }
  throw new Error(`${folder} has no ${patterns.join(" or ")}. Leave 'from' out to download it from ${url}`);
}

async function fetchSource({ url, gated }: BenchmarkFile, file: string, options: FileOptions): Promise<void> {
  const { mirror, progress, signal } = options;
  const onHub = !mirror && url.startsWith(`${HUB}/`);
  const token = onHub ? hubToken() : undefined;
  const access = (fault: string) =>
    `${basename(url)} is gated, and ${fault}. Accept the terms at ${url.split("/resolve/")[0]}, ` +
    `then run "hf auth login", or set HF_TOKEN to a read token of that account from ${HUB}/settings/tokens`;
  if (gated && onHub && !token) throw new Error(access("HF_TOKEN is not set"));
  const origin = onHub ? HUB : "https:/";
  const replacement = onHub ? hubAddress() : mirror;
  const address = replacement ? replacement.replace(/\/+$/, "") + url.slice(origin.length) : url;
  try {
    await download(address, file, { token, progress, signal });
  } catch (cause) {
    if (gated && cause instanceof DownloadRefused && [401, 403].includes(cause.status)) {
      throw new Error(access(`the server answered ${cause.status}`), { cause });
    }
    throw cause;
  }
}
