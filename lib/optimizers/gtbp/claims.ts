import { type Brief, objection } from "../../reflection/brief.ts";
import { ECHOED, isEcho } from "../../reflection/echo.ts";
import type { EditBudget } from "./schedule.ts";

/** The changes that a reflector asks for. Claims are numbered from 1. */
export interface Edits {
  revisions: readonly { claim: number; text: string }[];
  addition?: string | null;
}

/** A prompt after an update. */
export interface Edited {
  prompt: string;
  /** The claims that were revised or added. */
  made: number;
  /** Why each of the other edits was not made. */
  refused: string[];
}

/** A prompt's claims: its lines, but for the blank ones. */
export function claimsOf(prompt: string): string[] {
  return prompt.split("\n").filter((line) => line.trim() !== "");
}

/** A model's words as one claim: on one line, without the number that it was shown under. */
export function asClaim(text: string): string {
  return text.replace(/\s+/g, " ").trim().replace(/^\d+[.)] /, "");
}

/**
 * Makes the edits that the allowance covers, in the order given. No claim is deleted, moved or repeated, and no edit
 * may break the brief's placeholders or its cap on words. An edit that changes nothing costs nothing.
 */
export function applyEdits(brief: Brief, { revisions, addition }: Edits, allowance: EditBudget): Edited {
  let lines = brief.prompt.split("\n");
  const places = [...lines.keys()].filter((i) => lines[i].trim() !== "");
  const edited = new Set<number>();
  const refused: string[] = [];
  const attempt = (name: string, place: number, text: string, obstacle: string | false) => {
    const claim = asClaim(text);
    const next = lines.toSpliced(place, 1, claim);
    if (claim === asClaim(lines[place] ?? "")) return;
    const fault = obstacle || claim === "" && "It is empty." || isEcho(claim) && ECHOED ||
      lines.some((line) => asClaim(line) === claim) && "It repeats a claim." || objection(next.join("\n"), brief);
    if (fault) return void refused.push(`${name}: ${fault}`);
    lines = next;
    edited.add(place);
  };
  for (const { claim, text } of revisions) {
    const place = places[claim - 1];
    const name = `Claim ${claim}`;
    const spent = edited.size >= allowance.revisions && "The edit budget is spent.";
    if (place === undefined) refused.push(`${name}: There is no such claim.`);
    else attempt(name, place, text, edited.has(place) ? "It was revised already." : spent);
  }
  attempt("The new claim", lines.length, addition ?? "", !allowance.add && "None is due in this iteration.");
  return { prompt: lines.join("\n"), made: edited.size, refused };
}
