import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import process from "node:process";
import type { DatabaseSync, StatementSync } from "node:sqlite";

const FORMAT = 1;

/** How long to wait for another process that is writing. */
const PATIENCE_MS = 10_000;

/** The fetches under way for each file, from all its handles in this process. */
const underWay = new Map<string, Promise<unknown>>();

/** Replies by key, in SQLite. Each is stored as it arrives, and several processes may share the file. */
export class ReplyCache {
  readonly #database: DatabaseSync;
  readonly #select: StatementSync;
  readonly #insert: StatementSync;
  readonly #file: string;
  readonly #pending = new Map<string, Promise<unknown>>();

  constructor(file: string = ":memory:") {
    if (file !== ":memory:") mkdirSync(dirname(file), { recursive: true });
    this.#file = file === ":memory:" ? crypto.randomUUID() : resolve(file);
    this.#database = open(file);
    this.#select = this.#database.prepare("SELECT reply FROM replies WHERE key = ?");
    this.#insert = this.#database.prepare("INSERT OR IGNORE INTO replies VALUES (?, ?)");
  }

  /** The stored reply, or else the one that `fetch` brings. Callers that want one key at once share one fetch. */
  through<T>(key: string, fetch: () => Promise<T>): Promise<T> {
    const stored = this.#read<T>(key);
    if (stored !== undefined) return Promise.resolve(stored);
    if (!this.#pending.has(key)) {
      // Another run's fetch may fail for that run's own reasons, such as its cap, so only its end is awaited.
      const place = `${key} ${this.#file}`;
      const again = () => this.through(key, fetch);
      if (underWay.has(place)) return underWay.get(place)!.then(again, again);
      const storing = fetch().then((reply) => this.#store(key, JSON.stringify(reply)));
      const settled = storing.finally(() => {
        this.#pending.delete(key);
        underWay.delete(place);
      });
      this.#pending.set(key, settled);
      underWay.set(place, settled);
    }
    return this.#pending.get(key) as Promise<T>;
  }

  /** Changes a record that the runs of this cache keep together. No other process comes between the read and the write. */
  revise<T>(name: string, change: (record: T | undefined) => T): T {
    const database = this.#database;
    try {
      database.exec("BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS records (name TEXT PRIMARY KEY, json TEXT NOT NULL)");
      const row = database.prepare("SELECT json FROM records WHERE name = ?").get(name);
      const record = change(row && JSON.parse(row.json as string));
      database.prepare("INSERT OR REPLACE INTO records VALUES (?, ?)").run(name, JSON.stringify(record));
      database.exec("COMMIT");
      return record;
    } catch (cause) {
      throw failure(`Cannot store the ${name} in ${this.#file}`, cause); // Closing the file undoes what was begun.
    }
  }

  close(): void {
    this.#database.close();
  }

  /** Gives the reply as a later reader will find it. If another process stored its own first, that one stands. */
  #store(key: string, reply: string): unknown {
    try {
      return this.#insert.run(key, reply).changes ? JSON.parse(reply) : this.#read(key);
    } catch (cause) {
      throw failure(`Cannot store a reply in ${this.#file}`, cause);
    }
  }

  #read<T>(key: string): T | undefined {
    const row = this.#select.get(key);
    return row && JSON.parse(row.reply as string);
  }
}

function open(file: string): DatabaseSync {
  const sqlite = process.getBuiltinModule("node:sqlite"); // Node 22 prints a warning when this loads, so not on import.
  const deadline = Date.now() + PATIENCE_MS;
  while (true) {
    let database: DatabaseSync | undefined;
    try {
      database = new sqlite.DatabaseSync(file);
      database.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
      const version = database.prepare("PRAGMA user_version").get()!.user_version as number;
      if (version > FORMAT) throw new Error(`it has format ${version}, and this version reads format ${FORMAT}`);
      database.exec(`
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL);`);
      if (version < FORMAT) database.exec(`PRAGMA user_version = ${FORMAT}`);
      return database;
    } catch (cause) {
      database?.close();
      // When two processes turn a new file to WAL together, SQLite refuses one at once, lest each wait for the other.
      const busy = (cause as Error).message.includes("database is locked") && Date.now() < deadline;
      if (!busy) throw failure(`Cannot open the reply cache ${file}`, cause);
    }
  }
}

function failure(action: string, cause: unknown): Error {
  const { message } = cause as Error;
  const hint = message.includes("disk I/O error") ? ". Perhaps the disk is full, or a quota is reached." : "";
  return new Error(`${action}: ${message}${hint}`, { cause });
}
