import { existsSync } from "node:fs";
import { basename } from "node:path";
import { clearTimeout, setTimeout } from "node:timers";
import { digest } from "../text/digest.ts";
import { fetchWithoutTimeout, rootCause } from "./fetch.ts";
import { leftPart, type Part, removeParts, writeInParts } from "./partial.ts";

/** How far a long job, such as a download, has come. The total is absent where the server gives none. */
export interface Transfer {
  label: string;
  bytes: number;
  total?: number;
}

/** A download that the server refused. */
export class DownloadRefused extends Error {
  constructor(url: string, readonly status: number) {
    super(`Cannot download ${url}: the server answered ${status}`);
  }
}

interface DownloadOptions {
  token?: string;
  signal?: AbortSignal;
  progress?: (transfer: Transfer) => void;
  /** It gives up when nothing comes for this long. */
  stallMs?: number;
}

/**
 * Saves a URL as a file, which appears whole or not at all. It goes on from what an earlier attempt has left, and after
 * a broken connection for as long as each gets further.
 */
export async function download(url: string, file: string, options: DownloadOptions = {}): Promise<void> {
  for (let furthest = 0;;) {
    let reached = 0;
    const progress = (transfer: Transfer) => {
      if (transfer.total) reached = transfer.bytes;
      options.progress?.(transfer);
    };
    const part = await leftPart(file);
    try {
      return await transfer(url, file, part, { ...options, progress });
    } catch (cause) {
      options.signal?.throwIfAborted();
      if (existsSync(file)) return await removeParts(file); // Another process has finished it.
      if (cause instanceof DownloadRefused) throw cause;
      const isBroken = cause instanceof TypeError;
      if (!isBroken || reached <= furthest) {
        throw new Error(`Cannot download ${url}: ${(isBroken ? rootCause(cause) : cause as Error).message}`, { cause });
      }
      furthest = reached;
    } finally {
      await part?.handle.close();
    }
  }
}

async function transfer(url: string, file: string, part: Part | undefined, options: DownloadOptions): Promise<void> {
  const { token, progress, stallMs = 600_000 } = options;
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`nothing came for ${stallMs / 1000} s`)), stallMs);
  const signal = AbortSignal.any([stall.signal, options.signal ?? []].flat());
  const get = (from: number) => {
    const headers = { ...token && { authorization: `Bearer ${token}` }, ...from > 0 && { range: `bytes=${from}-` } };
    return fetchWithoutTimeout(url, { signal, headers });
  };
  try {
    const wanted = Math.max(0, (part?.size ?? 0) - 1); // A part may be whole, and a range must hold a byte.
    let response = await get(wanted);
    let content = contentOf(response);
    const goesOn = response.status === 206 && content.from === wanted && content.version === part?.version;
    if (!goesOn && [206, 416].includes(response.status)) {
      await response.body?.cancel();
      content = contentOf(response = await get(0));
    }
    if (!response.ok) {
      await response.body?.cancel();
      if (response.status === 404) await removeParts(file);
      throw new DownloadRefused(url, response.status);
    }
    const { from, total, version } = content;
    const counted = async function* () {
      let bytes = from;
      for await (const chunk of response.body!) {
        timer.refresh();
        yield chunk;
        bytes += chunk.length;
        progress?.({ label: `Downloading ${basename(file)}`, bytes, total });
      }
      if (bytes < (total ?? 0)) throw new TypeError(`it ended after ${bytes} of ${total} bytes`);
    };
    await writeInParts(file, counted(), goesOn ? { ...part!, size: from } : version);
    await removeParts(file);
  } finally {
    clearTimeout(timer);
  }
}

/** Where a response begins in its file, how long that is, and a name for this version of it. */
function contentOf({ headers }: Response): { from: number; total?: number; version: string } {
  const [, from = 0, whole] = headers.get("content-range")?.match(/^bytes (\d+)-\d+\/(\d+)$/) ?? [];
  const total = headers.has("content-encoding")
    ? undefined
    : Number(whole ?? headers.get("content-length")) || undefined;
  const version = digest([headers.get("etag") ?? headers.get("last-modified"), total]).slice(0, 16);
  return { from: Number(from), total, version };
}
