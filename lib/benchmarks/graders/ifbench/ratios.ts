import { STOP_WORDS } from "../../../text/stop-words.ts";
import { type Family, listed, unless } from "./constraint.ts";
import { sentences } from "./english.ts";
import { length, wordRuns } from "./text.ts";

/** Constraints on proportions. */
export const ratios: Family = {
  "ratio:stop_words"(reply, args) {
    const most = args.number("percentage");
    const all = wordRuns(reply);
    if (all.length === 0) return "The reply must have at least one word.";
    const share = all.filter((word) => STOP_WORDS.has(word.toLowerCase())).length / all.length * 100;
    return unless(
      share <= most,
      `Stop words, such as "the" and "of", must be at most ${most}% of the words: found ${share.toFixed(1)}%.`,
    );
  },

  "ratio:sentence_type"(reply) {
    const [statements, questions] = endings(reply);
    return unless(
      statements === 2 * questions,
      `Exactly twice as many sentences must end in "." as in "?": found ${statements} and ${questions}.`,
    );
  },

  "ratio:sentence_balance"(reply) {
    const found = endings(reply);
    return unless(
      new Set(found).size === 1,
      `Equally many sentences must end in ".", "?" and "!": found ${listed(found)}.`,
    );
  },

  // The prompts also ask for all different words, which the official grader does not check.
  "ratio:sentence_words"(reply) {
    const lengths = sentences(reply).map(length);
    return unless(
      lengths.length === 3 && new Set(lengths).size === 1,
      `There must be 3 sentences with equally many characters: found ${lengths.length}, with ${listed(lengths)}.`,
    );
  },

  "ratio:overlap"(reply, args) {
    const wanted = args.number("percentage");
    const reference = trigrams(args.text("reference_text"));
    const own = trigrams(reply);
    if (own.size === 0) return "The reply must have at least three characters.";
    const share = own.intersection(reference).size / own.size * 100;
    return unless(
      Math.abs(share - wanted) <= 2,
      `Of the reply's three-character sequences, ${wanted}% (±2) must occur in the reference text: ` +
        `found ${share.toFixed(1)}%.`,
    );
  },
};

/** The numbers of statements, questions and exclamations. */
function endings(reply: string): number[] {
  const all = sentences(reply);
  return [...".?!"].map((mark) => all.filter((sentence) => sentence.endsWith(mark)).length);
}

function trigrams(text: string): Set<string> {
  const points = [...text];
  return new Set(points.slice(2).map((point, i) => points[i] + points[i + 1] + point));
}
