import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";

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

/** Saves a URL as a file, which appears whole or not at all. */
export async function download(
  url: string,
  file: string,
  options: { token?: string; signal?: AbortSignal; progress?: (transfer: Transfer) => void } = {},
): Promise<void> {
  const { token, signal, progress } = options;
  try {
    const response = await fetch(url, { signal, headers: token ? { authorization: `Bearer ${token}` } : {} });
    if (!response.ok) {
      await response.body?.cancel();
      throw new DownloadRefused(url, response.status);
    }
    const label = `Downloading ${basename(file)}`, total = Number(response.headers.get("content-length")) || undefined;
    const counted = async function* () {
      let bytes = 0;
      for await (const chunk of response.body!) {
        yield chunk;
        progress?.({ label, bytes: bytes += chunk.length, total });
      }
    };
    await writeWhole(file, counted());
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof DownloadRefused) throw cause;
    throw new Error(`Cannot download ${url}: ${(cause as Error).message}`, { cause });
  }
}

/** Writes a file that appears whole or not at all. */
export async function writeWhole(file: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  const part = `${file}.${crypto.randomUUID()}.part`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(part, bytes);
    await rename(part, file);
  } finally {
    await rm(part, { force: true });
  }
}
