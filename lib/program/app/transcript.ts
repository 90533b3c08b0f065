import { format } from "node:util";
import { textsIn } from "../../text/json.ts";
import type { Prompts } from "../nodes.ts";
import type { Output } from "../outcome.ts";
import { fill } from "../placeholders.ts";
import { type Said, toolsIn, type Turn } from "./formats.ts";
import { type AppCall, modelIn } from "./gateway.ts";

/** The most characters that are kept of one turn or log, and the most logs of one example. */
const LONGEST = 2000;
const MOST_LOGS = 50;

/** What one run of a program did, as the entries of a trace: "call 1", "log 2", and so on. */
export class Transcript {
  readonly #entries: [kind: string, entry: Output][] = [];
  /** The turns that an earlier entry has shown. */
  readonly #shown = new Set<string>();
  #logs = 0;

  constructor(private readonly prompts: Prompts) {}

  log(values: unknown[]): void {
    if (++this.#logs <= MOST_LOGS) this.#entries.push(["log", { text: clipped(format(...values)), finish: "stop" }]);
  }

  /** Adds a call, with only those of its turns that are new. It gives the function that adds the reply. */
  call(call: AppCall): (said: Said | string) => void {
    const turns = call.format.turns(call.body);
    const places = [
      ...turns.map(({ role, text }) => ({ place: `the ${role} message`, text })),
      ...toolsIn(call.body).map(({ name, definition }) => {
        return { place: `the description of the tool ${name}`, text: textsIn(definition).join("\n") };
      }),
      { place: "the request", text: textsIn(call.body).join("\n") },
    ];
    const fresh = turns.filter((turn) => !this.#shown.has(keyOf(turn)));
    for (const turn of turns) this.#shown.add(keyOf(turn));
    const lines = fresh.map(({ role, text }) => `${role}: ${clipped(this.#named(text))}`);
    const entry: Output = { text: "", finish: "stop", prompts: this.#found(places) };
    this.#entries.push(["call", entry]);
    return (said) => {
      const parts = typeof said === "string" ? [said] : [said.text, ...said.calls].filter(Boolean);
      for (const text of [parts.join("\n"), ...parts]) this.#shown.add(keyOf({ role: "assistant", text }));
      entry.text = [...lines, `${modelIn(call)} replied: ${clipped(parts.join("\n"))}`].join("\n");
      if (typeof said !== "string" && said.isCut) entry.finish = "length";
    };
  }

  /** Adds a request of another kind, and says so, if it holds a prompt. */
  request(host: string, body: unknown): boolean {
    const prompts = this.#found([{ place: "the request", text: textsIn(body).join("\n") }]);
    const holdsOne = Object.keys(prompts).length > 0;
    if (holdsOne) this.#entries.push(["request", { text: `A request to ${host}.`, finish: "stop", prompts }]);
    return holdsOne;
  }

  /** The trace, which ends in the output. */
  trace(output: string, redact: (text: string) => string): Record<string, Output> {
    const entries = this.#entries.map((
      [kind, entry],
      i,
    ) => [`${kind} ${i + 1}`, { ...entry, text: redact(entry.text) }]);
    return { ...Object.fromEntries(entries), output: { text: redact(output), finish: "stop" } };
  }

  /** Where each prompt first appears. */
  #found(places: readonly { place: string; text: string }[]): Record<string, string> {
    const texts = places.map(({ text }) => plain(text));
    return Object.fromEntries(
      Object.entries(this.prompts).flatMap(([name, prompt]) => {
        const at = texts.findIndex(finderOf(prompt));
        return at < 0 ? [] : [[name, places[at].place]];
      }),
    );
  }

  /** The reflector has the prompts already, and a journal would hold them once for each call. */
  #named(text: string): string {
    return Object.entries(this.prompts).filter(([, prompt]) => prompt).sort(([, a], [, b]) => b.length - a.length)
      .reduce((rest, [name, prompt]) => rest.replaceAll(prompt, () => `[the prompt "${name}"]`), text);
  }
}

/** A program may fill in a prompt's variables, or drop a block of it. So four fifths of its fixed text will do. */
function finderOf(prompt: string): (text: string) => boolean {
  const pieces = fill(prompt, () => "\n").split(/\$?\n|\{[%{].*?[%}]\}/).map(plain).filter(Boolean);
  const lengthOf = (some: string[]) => some.join("").length;
  return (text) =>
    pieces.length > 0 && lengthOf(pieces.filter((piece) => text.includes(piece))) >= 0.8 * lengthOf(pieces);
}

function plain(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function keyOf({ role, text }: Turn): string {
  return `${role} ${text.replace(/\s+/g, "")}`;
}

function clipped(text: string): string {
  return text.length <= LONGEST ? text : `${text.slice(0, LONGEST / 2)} […] ${text.slice(-LONGEST / 2)}`.toWellFormed();
}
