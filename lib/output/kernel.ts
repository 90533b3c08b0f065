import { Buffer } from "node:buffer";
import { watch } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { html, type View } from "../text/html.ts";

/** Whether this is a notebook's kernel. Elsewhere, even reading `Deno.jupyter` throws. */
export function inKernel(): boolean {
  try {
    return typeof Deno.jupyter.broadcast === "function";
  } catch {
    return false;
  }
}

let interrupt: AbortController | undefined;

/** Aborts at the next Interrupt. The listener is never removed: without one, a signal kills the kernel. */
export function interruptSignal(): AbortSignal {
  if (!interrupt) {
    interrupt = new AbortController();
    process.on("SIGINT", onInterrupt);
    // The lab's kernel is interrupted by a message, and its launcher adds to this file for each.
    const file = process.env.REFLECTORY_INTERRUPTS;
    if (file) watch(file, onInterrupt);
  }
  return interrupt.signal;
}

function onInterrupt(): void {
  interrupt!.abort(
    new DOMException("Interrupted. What was paid for is kept: run the cell again to go on.", "AbortError"),
  );
  interrupt = new AbortController();
}

function bundle(view: View): Record<string, string> {
  return { "text/html": view.html.markup, "text/plain": view.text };
}

/** An untrusted notebook shows no SVG, so a picture comes as a PNG too. */
function output(view: View): { data: Record<string, string>; metadata: Record<string, unknown> } {
  if (!view.image) return { data: bundle(view), metadata: {} };
  const { svg, png, width } = view.image;
  const data = { "image/svg+xml": svg, "image/png": Buffer.from(png).toString("base64"), "text/plain": view.text };
  return { data, metadata: { "image/png": { width } } };
}

/** An output of the current cell, which can be replaced. */
export class CellOutput {
  readonly #id = crypto.randomUUID();
  #sent?: Promise<void>;
  #next?: () => View;

  /** Shows a view soon. Of those that come in quick succession, only the last is drawn. */
  update(view: () => View): Promise<void> {
    const type = this.#sent ? "update_display_data" : "display_data";
    const waiting = this.#next !== undefined;
    this.#next = view;
    if (waiting) return this.#sent!;
    this.#sent = (this.#sent ?? Promise.resolve()).then(async () => {
      const content = output(this.#next!());
      this.#next = undefined;
      await Deno.jupyter.broadcast(type, { ...content, transient: { display_id: this.#id } });
      await sleep(50); // Deno 2.9 can send an output after it has said that the cell is done, and then it is lost.
    });
    return this.#sent;
  }

  /** Leaves nothing to see. */
  async clear(): Promise<void> {
    if (this.#sent) await this.update(() => ({ html: html``, text: "" }));
  }
}

/**
 * Lets a value display itself. The hook is not enumerable, so the value stays plain data.
 * A view that needs the charts gives a promise, as those are loaded when first used.
 */
export function displayAs<T extends object>(value: T, view: (value: T) => View | Promise<View>): T {
  // A cell's own result is now and then lost, so in a kernel the view is sent as an output that can be awaited.
  const show = (made: View) => inKernel() ? new CellOutput().update(() => made).then(() => ({})) : bundle(made);
  return Object.defineProperty(value, Symbol.for("Jupyter.display"), {
    configurable: true,
    value(this: T) {
      const made = view(this);
      return made instanceof Promise ? made.then(show) : show(made);
    },
  });
}
