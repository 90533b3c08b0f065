import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { sum } from "simple-statistics";

type Batches = readonly Token[][];

/** How many batches two lists begin with alike. */
function alike(a: Batches, b: Batches): number {
  const differs = a.findIndex((batch, i) => batch.length !== b[i]?.length || batch.some((id, j) => id !== b[i][j]));
  return differs < 0 ? a.length : differs;
}

/**
 * Reads the starts of requests into a sequence. When one prompt gives way to another its state is set aside, since a
 * search comes back to its prompts. The states set aside hold at most as many tokens as the context does.
 */
export class Prefixes {
  #held: Batches = [];
  /** How many of the held batches another request is likely to begin with. */
  #reusable = 0;
  /** The most recently used is last. */
  #saved: { batches: Batches; state: Uint8Array }[] = [];

  constructor(private readonly sequence: LlamaContextSequence) {}

  /**
   * Brings the sequence to hold just these batches, of which the first `stem` come before the last message. Returns
   * how many tokens it did not have to compute.
   */
  async read(wanted: Batches, stem: number, signal?: AbortSignal): Promise<number> {
    // A model with a sliding window or a recurrent state cannot be cut back to its prompt for nothing.
    if (!this.sequence.needsCheckpoints) await this.#swap(wanted);
    const reused = alike(this.#held, wanted);
    await this.#keep(reused);
    this.#reusable = Math.max(stem, reused); // A template may put the prompt in the last message.
    for (const batch of wanted.slice(reused)) {
      signal?.throwIfAborted();
      await this.sequence.evaluateWithoutGeneratingNewTokens(batch);
      this.#held = [...this.#held, batch];
    }
    return wanted.slice(0, reused).flat().length;
  }

  async #swap(wanted: Batches): Promise<void> {
    const shared = alike(this.#held, wanted);
    const leaving = this.#held.slice(0, this.#reusable);
    const best = this.#nearest(wanted, shared + 1);
    if (shared < leaving.length && !this.#nearest(leaving, leaving.length)) await this.#save(leaving);
    if (!best) return;
    await this.#keep(0);
    const loaded = await throughFile(async (file) => {
      await writeFile(file, best.state);
      await this.sequence.loadStateFromFile(file, { acceptRisk: true }); // The risk is of another model's state.
      return best.batches;
    });
    this.#held = loaded ?? [];
  }

  /** The saved state that shares the most with these batches, if that is at least `least`. It counts as used. */
  #nearest(batches: Batches, least: number) {
    const shares = this.#saved.map((saved) => alike(saved.batches, batches));
    const found = this.#saved[shares.lastIndexOf(Math.max(least, ...shares))];
    if (found) this.#saved = [...this.#saved.filter((saved) => saved !== found), found];
    return found as typeof found | undefined;
  }

  async #save(batches: Batches): Promise<void> {
    await this.#keep(batches.length);
    const state = await throughFile(async (file) => {
      await this.sequence.saveStateToFile(file);
      return await readFile(file);
    });
    if (state) this.#saved.push({ batches, state });
    while (sum(this.#saved.map(({ batches }) => batches.flat().length)) > this.sequence.contextSize) {
      this.#saved.shift();
    }
  }

  async #keep(batches: number): Promise<void> {
    this.#held = this.#held.slice(0, batches);
    const start = this.#held.flat().length;
    await this.sequence.eraseContextTokenRanges([{ start, end: this.sequence.nextTokenIndex }]);
  }
}

/**
 * node-llama-cpp gives and takes a state only as a file. Each lasts a moment, so that a killed process leaves no heap
 * of them. With no room for one, the result is undefined, and the tokens are computed again.
 */
async function throughFile<T>(use: (file: string) => Promise<T>): Promise<T | undefined> {
  try {
    const folder = await mkdtemp(join(tmpdir(), "reflectory-"));
    return await use(join(folder, "state")).finally(() => rm(folder, { recursive: true }));
  } catch {
    return undefined;
  }
}
