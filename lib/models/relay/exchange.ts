import { type Buffer, isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The folder that answered requests move to, so that those which are left are the ones to answer. */
const DONE = "done";

/** One request's file, and the file beside it that its reply is saved in. */
export class Exchange {
  /** A serial number, for whoever answers, and then the key, by which it is found again after a restart. */
  readonly stem: string;
  #seen?: Buffer;
  #hasComplained = false;

  constructor(private readonly folder: string, key: string, text: string) {
    mkdirSync(join(folder, DONE), { recursive: true });
    const files = [...readdirSync(folder), ...readdirSync(join(folder, DONE))];
    const stems = files.flatMap((file) => file.match(/^(\d+-[0-9a-f]+)\.re(?:quest|ply)\.txt$/)?.[1] ?? []);
    const last = stems.reduce((most, stem) => Math.max(most, parseInt(stem)), 0);
    this.stem = stems.find((stem) => stem.endsWith(`-${key}`)) ?? `${String(last + 1).padStart(4, "0")}-${key}`;
    if (existsSync(this.#file("reply", DONE))) return;
    writeFileSync(this.#file("request"), text);
    writeFileSync(this.#file("reply"), "", { flag: "a" });
  }

  /** The reply, once it has been the same at two looks: one that is being written is not yet whole. */
  collect(complain: (message: string) => void): string | undefined {
    const [file, kept] = [this.#file("reply"), this.#file("reply", DONE)];
    if (existsSync(kept)) return textOf(readFileSync(kept)) ?? "";
    const before = this.#seen;
    const bytes = this.#seen = existsSync(file) ? readFileSync(file) : undefined;
    if (!bytes || !before?.equals(bytes)) return undefined;
    const text = textOf(bytes);
    if (text === undefined && !this.#hasComplained) complain(`${file} is not UTF-8 text. Save it again as that.`);
    this.#hasComplained = text === undefined;
    if (!text?.trim()) return undefined;
    const request = this.#file("request");
    if (existsSync(request)) renameSync(request, this.#file("request", DONE));
    renameSync(file, kept);
    return text;
  }

  #file(kind: "request" | "reply", within = ""): string {
    return join(this.folder, within, `${this.stem}.${kind}.txt`);
  }
}

function textOf(bytes: Uint8Array): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") : undefined;
}
