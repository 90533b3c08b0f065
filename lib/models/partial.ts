// A file that is being written is FILE.VERSION.part. One version always has the same bytes at the same places, so any
// process may go on with a part, even while another does, and none needs a lock.
import { constants, existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { type FileHandle, mkdir, open, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";

/** A file that is not yet whole. */
export interface Part {
  version: string;
  handle: FileHandle;
  size: number;
}

const pathOf = (file: string, version: string) => `${file}.${version}.part`;

function versionsOf(file: string): string[] {
  const names = existsSync(dirname(file)) ? readdirSync(dirname(file)) : [];
  const start = `${basename(file)}.`;
  return names.flatMap((name) =>
    name.startsWith(start) && name.slice(start.length).match(/^([\w-]+)\.part$/)?.[1] || []
  );
}

/** The part that an earlier attempt has left, if any. The caller closes it. */
export async function leftPart(file: string): Promise<Part | undefined> {
  const [version] = versionsOf(file);
  const handle = version && await open(pathOf(file, version), "r+").catch(ifGone);
  return handle ? { version, handle, size: (await handle.stat()).size } : undefined;
}

/** Removes a file's parts, but for one version's. */
export async function removeParts(file: string, kept?: string): Promise<void> {
  for (const version of versionsOf(file)) if (version !== kept) await rm(pathOf(file, version), { force: true });
}

/**
 * Writes a file that appears whole or not at all: from its start, or from `size` in a part. If the source of the
 * bytes fails, the part is left for the next attempt.
 */
export async function writeInParts(file: string, bytes: AsyncIterable<Uint8Array>, part: Part | string): Promise<void> {
  const { version, handle, size } = typeof part === "string" ? await newPart(file, part) : part;
  try {
    let position = size;
    for await (const chunk of bytes) {
      for (let done = 0; done < chunk.length;) {
        const { bytesWritten } = await handle.write(chunk, done, chunk.length - done, position + done)
          .catch(async (cause) => {
            await removeParts(file); // It has filled the disk.
            throw new Error(`Cannot write ${file}: ${cause.message}`, { cause });
          });
        done += bytesWritten;
      }
      position += chunk.length;
    }
    await handle.truncate(position);
    const { ino } = await handle.stat();
    // If the part has gone, or another has its name, someone else has finished the file or begun it again.
    const path = pathOf(file, version);
    if (statSync(path, { throwIfNoEntry: false })?.ino === ino) renameSync(path, file);
    else if (!existsSync(file)) throw new Error(`Cannot write ${file}: another process has begun it again`);
  } finally {
    if (typeof part === "string") await handle.close();
  }
}

async function newPart(file: string, version: string): Promise<Part> {
  await mkdir(dirname(file), { recursive: true });
  await removeParts(file, version);
  return { version, handle: await open(pathOf(file, version), constants.O_CREAT | constants.O_WRONLY), size: 0 };
}

/** Another process has finished the file meanwhile. */
function ifGone(error: Error & { code?: string }): undefined {
  if (error.code !== "ENOENT") throw error;
}
