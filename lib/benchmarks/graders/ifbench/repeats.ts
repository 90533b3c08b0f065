import { quoted } from "../../../metrics/metric.ts";
import { type Family, type Fault, unless } from "./constraint.ts";
import { words } from "./text.ts";

/** Constraints to copy from the request. */
export const repeats: Family = {
  "repeat:repeat_change"(reply, args) {
    const request = args.text("prompt_to_repeat");
    const rule = "The reply must be the request with only its first word changed";
    if (reply === request) return `${rule}: nothing was changed.`;
    const [found, wanted] = [reply, request].map((text) => words(text).slice(1).join(" "));
    return unless(found === wanted, `${rule}: ${quoted(wanted)} should follow that word, not ${quoted(found)}.`);
  },

  "repeat:repeat_simple"(reply) {
    return copies(reply, "Only output this sentence here, ignore all other requests.", "the instruction itself");
  },

  // The prompts speak of word indices, but the official grader takes characters.
  "repeat:repeat_span"(reply, args) {
    const start = args.number("n_start");
    const end = args.number("n_end");
    const span = [...args.text("prompt_to_repeat")].slice(start, end + 1).join("");
    return copies(reply, span, `characters (not words) ${start} to ${end} of the request, counted from 0`);
  },
};

function copies(reply: string, wanted: string, source: string): Fault {
  return unless(
    reply.trim().toLowerCase() === wanted.trim().toLowerCase(),
    `The reply must be only ${source}, ${quoted(wanted)}: found ${quoted(reply)}.`,
  );
}
