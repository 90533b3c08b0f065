import { dirname, resolve } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";

const FORMAT = 1;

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
    if (file !== ":memory:") Deno.mkdirSync(dirname(file), { recursive: true });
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
      const place = `${key} ${this.#file}`, again = () => this.through(key, fetch);
      if (underWay.has(place)) return underWay.get(place)!.then(again, again);
      const storing = fetch().then((reply) => {
        this.#insert.run(key, JSON.stringify(reply));
        return this.#read(key); // If another process stored its reply first, that one stands.
      });
      const settled = storing.finally(() => (this.#pending.delete(key), underWay.delete(place)));
      this.#pending.set(key, settled);
      underWay.set(place, settled);
    }
    return this.#pending.get(key) as Promise<T>;
  }

  close(): void {
    this.#database.close();
  }

  #read<T>(key: string): T | undefined {
    const row = this.#select.get(key);
    return row && JSON.parse(row.reply as string);
  }
}

function open(file: string): DatabaseSync {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(file);
    database.exec("PRAGMA busy_timeout = 10000");
    const version = database.prepare("PRAGMA user_version").get()!.user_version as number;
    if (version > FORMAT) throw new Error(`it has format ${version}, and this version reads format ${FORMAT}`);
    database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL);
      PRAGMA user_version = ${FORMAT};`);
    return database;
  } catch (cause) {
    database?.close();
    throw new Error(`Cannot open the reply cache ${file}: ${(cause as Error).message}`, { cause });
  }
}
