import { existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Spending, total } from "../models/meter.ts";
import { concealed, redactor } from "../models/secrets.ts";
import { History } from "../optimizers/history.ts";
import type { Step } from "../optimizers/step.ts";
import type { Prompts } from "../program/nodes.ts";
import type { Note } from "../reflection/notes.ts";
import { digest } from "../text/digest.ts";
import { asJson } from "../text/json.ts";
import { replaceFile } from "./files.ts";
import { Appender, appendLines, linesOf, readLines } from "./lines.ts";
import { lock } from "./lock.ts";
import { NOTICES } from "./notices.ts";
import { type Entry, parseEntry, parseHeader, type RunHeader, spendingSchema, type TestRecord } from "./schema.ts";
import PQueue from "p-queue";
import { ABLATIONS } from "./sentence-results.ts";

/**
 * A run's folder. journal.jsonl holds what happened, and is the same however often the run was interrupted;
 * spending.jsonl holds what that cost, which is not.
 */
export class Journal {
  header!: RunHeader;
  history: History = new History([]);
  tests: TestRecord[] = [];
  notes: Note[] = [];
  spent: Spending = total([]);
  readonly #file: string;
  readonly #spending: string;
  readonly #turns = new PQueue({ concurrency: 1 });
  #sizes = "";
  /** The spending log, which is written twice for each request, and so is held open during work. */
  #charges?: Appender;

  private constructor(readonly folder: string) {
    this.#file = join(folder, "journal.jsonl");
    this.#spending = join(folder, "spending.jsonl");
  }

  /** The journal that is in a folder. */
  static read(folder: string): Journal {
    const journal = new Journal(folder);
    if (!existsSync(journal.#file)) throw new Error(`There is no run in ${folder}: it has no journal.jsonl`);
    journal.#load(false);
    return journal;
  }

  /** What the run in a folder is made of, if there is one. */
  static headerIn(folder: string): RunHeader | undefined {
    return readLines(new Journal(folder).#file, parseHeader, false, 1).at(0);
  }

  /** The journal that is in a folder, which is begun with these lines if there is none. */
  static open(folder: string, header: RunHeader, entries: readonly Entry[] = []): Journal {
    const journal = new Journal(folder);
    if (!existsSync(journal.#file)) {
      const lines = [parseHeader(asJson(header)), ...entries];
      mkdirSync(folder, { recursive: true });
      using _ = journal.#lock();
      // Another process may have begun it since the first look.
      if (!existsSync(journal.#file)) replaceFile(journal.#file, linesOf(lines));
    }
    return Journal.read(folder);
  }

  /**
   * Begins the journal again with these lines. What was made so far moves to a folder inside, whose path it gives. The
   * spending stays, and so do the replies and the notes.
   */
  restart(header: RunHeader, entries: readonly Entry[] = []): string {
    using _ = this.#lock();
    const placeOf = (number: number) => join(this.folder, `before-regrade-${number}`);
    let number = 1;
    while (existsSync(placeOf(number))) number++;
    this.#load(true);
    replaceFile(
      join(placeOf(number), "journal.jsonl"),
      linesOf([this.header, ...this.history.steps, ...this.tests, ...this.notes]),
    );
    for (const name of [ABLATIONS, NOTICES].filter((name) => existsSync(join(this.folder, name)))) {
      renameSync(join(this.folder, name), join(placeOf(number), name));
    }
    replaceFile(
      this.#file,
      linesOf([parseHeader(asJson(header)), ...entries.filter(({ kind }) => kind !== "note"), ...this.notes]),
    );
    this.#load(true);
    return placeOf(number);
  }

  /** Does some work as the only writer, after this journal's earlier work, having caught up with what others wrote. */
  writing<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.add(async () => {
      using _ = this.#lock();
      if (this.#sizes !== this.#measure()) this.#load(true);
      using charges = new Appender(this.#spending);
      this.#charges = charges;
      const result = await work().finally(() => this.#charges = undefined);
      this.#sizes = this.#measure(); // After a failure, the next writer reads afresh.
      return result;
    });
  }

  /** Stores an entry, and returns it as a later reader will find it. */
  append<T extends Entry>(entry: T): T {
    const stored = parseEntry(asJson(entry));
    appendLines(this.#file, [stored], { flush: true });
    if (stored.kind === "test") this.tests.push(stored);
    else if (stored.kind === "note") this.notes.push(stored);
    else this.history = new History([...this.history.steps, stored]);
    return stored as T;
  }

  /** The tests of these prompts, oldest first. They go by content, since a fork numbers its candidates anew. */
  testsOf(prompts: Prompts): TestRecord[] {
    const key = digest(prompts);
    return this.tests.filter((test) => digest(test.prompts) === key);
  }

  charge(change: Partial<Spending>): void {
    if (this.#charges) this.#charges.add([change]);
    else appendLines(this.#spending, [change]);
    this.spent = total([this.spent, change]);
  }

  #load(repair: boolean): void {
    let candidates = 0;
    let redact: ((text: string) => string) | undefined;
    const parse = (value: unknown, i: number) => {
      if (i === 0) {
        // Format 1 once stored an endpoint's settings as they were given.
        const { data, ...settings } = parseHeader(value);
        if (digest(concealed(settings)) !== digest(settings)) redact = redactor(settings);
        return { ...concealed(settings), data };
      }
      const entry = parseEntry(redact ? withErrorsRedacted(value, redact) : value);
      if ("candidates" in entry && entry.candidates.some(({ id }) => id !== candidates++)) {
        throw new Error("its candidates do not follow on from the lines before it");
      }
      return entry;
    };
    const [header, ...entries] = readLines(this.#file, parse, repair) as [RunHeader?, ...Entry[]];
    if (!header) throw new Error(`Cannot read ${this.#file}: its first line is missing or cut short`);
    this.header = header;
    this.history = new History(entries.filter((entry): entry is Step => "candidates" in entry));
    this.tests = entries.filter((entry) => entry.kind === "test");
    this.notes = entries.filter((entry) => entry.kind === "note");
    this.spent = total(readLines(this.#spending, (line) => spendingSchema.parse(line), repair));
  }

  #measure(): string {
    return [this.#file, this.#spending].map((file) => existsSync(file) && statSync(file).size).join();
  }

  #lock(): Disposable {
    return lock(
      this.folder,
      `The run in ${this.folder} is already at work, in this process or another. Wait for it, or fork it.`,
    );
  }
}

/** An entry whose errors, which may quote the server's address or the request, have been through `redact`. */
function withErrorsRedacted(entry: unknown, redact: (text: string) => string): unknown {
  const isError = (key: string, value: unknown) => ["reason", "failure"].includes(key) && typeof value === "string";
  return JSON.parse(JSON.stringify(entry, (key, value) => isError(key, value) ? redact(value) : value));
}
