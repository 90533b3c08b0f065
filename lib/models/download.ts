import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { clearTimeout, setTimeout } from "node:timers";
import { fetchWithoutTimeout, rootCause } from "./fetch.ts";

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

/** Saves a URL as a file, which appears whole or not at all. It gives up when nothing comes for `stallMs`. */
export async function download(
  url: string,
  file: string,
  options: { token?: string; signal?: AbortSignal; progress?: (transfer: Transfer) => void; stallMs?: number } = {},
): Promise<void> {
  const { token, progress, stallMs = 600_000 } = options;
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`nothing came for ${stallMs / 1000} s`)), stallMs);
  const signal = AbortSignal.any([stall.signal, options.signal ?? []].flat());
  try {
    const headers: HeadersInit = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetchWithoutTimeout(url, { signal, headers });
    if (!response.ok) {
      await response.body?.cancel();
      throw new DownloadRefused(url, response.status);
    }
    const label = `Downloading ${basename(file)}`;
    const total = Number(response.headers.get("content-length")) || undefined;
    const counted = async function* () {
      let bytes = 0;
      for await (const chunk of response.body!) {
        timer.refresh();
        yield chunk;
        bytes += chunk.length;
        progress?.({ label, bytes, total });
      }
    };
    await writeWhole(file, counted());
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof DownloadRefused) throw cause;
    const { message } = cause instanceof TypeError ? rootCause(cause) : cause as Error;
    throw new Error(`Cannot download ${url}: ${message}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Writes a file that appears whole or not at all. */
export async function writeWhole(file: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  const part = `${file}.${crypto.randomUUID()}.part`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(part, bytes);
    await rename(part, file);
  } catch (cause) {
    // The source of the bytes may fail too, and its errors are its own.
    if ((cause as { syscall?: string }).syscall !== "write") throw cause;
    throw new Error(`Cannot write ${file}: ${(cause as Error).message}`, { cause });
  } finally {
    await rm(part, { force: true });
  }
}
