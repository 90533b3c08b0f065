import { quoted } from "../../../metrics/metric.ts";
import { brokenBy, type Family, type Fault, unless } from "./constraint.ts";
import { tokens } from "./english.ts";
import { CONJUNCTIONS, NAMES, PRONOUNS } from "./lexicon.ts";
import { bare, digitRuns, occurrences, trimmed, wordRuns, words } from "./text.ts";

/** Constraints on how many of something a reply has. */
export const counts: Family = {
  "count:word_count_range"(reply, args) {
    const min = args.number("min_words");
    const max = args.number("max_words");
    const found = wordRuns(reply).length;
    return unless(found >= min && found <= max, `The reply must have ${min} to ${max} words: found ${found}.`);
  },

  "count:unique_word_count"(reply, args) {
    return atLeast(args.number("N"), "different words", new Set(words(reply).map(trimmed)).size);
  },

  "count:conjunctions"(reply, args) {
    // "And" and "and," count as two.
    const found = new Set(words(reply).filter((word) => CONJUNCTIONS.includes(trimmed(word))));
    return atLeast(args.number("small_n"), `different conjunctions (${CONJUNCTIONS.join(", ")})`, found.size);
  },

  "count:person_names"(reply, args) {
    const found = new Set(wordRuns(reply)).intersection(new Set(NAMES));
    return atLeast(args.number("N"), "different names from the given list", found.size);
  },

  "count:pronouns"(reply, args) {
    const found = tokens(reply.replaceAll("/", " ").toLowerCase()).filter((token) => PRONOUNS.has(token));
    return atLeast(args.number("N"), "pronouns", found.length);
  },

  "count:numbers"(reply, args) {
    const wanted = args.number("N");
    const found = digitRuns(bare(reply)).length;
    return unless(
      found === wanted,
      `The count of numbers in digits, list numbers too, must be ${wanted}: found ${found}.`,
    );
  },

  "count:punctuation"(reply) {
    const rest = reply.replace(reply.includes("?!") ? "?!" : "!?", "");
    const missing = [...".,!?;:"].filter((mark) => !rest.includes(mark));
    if (rest === reply && !reply.includes("‽")) missing.push("?!");
    return unless(
      missing.length === 0,
      `The reply must use an interrobang and, apart from it, each of . , ! ? ; and : but it lacks ${
        missing.map(quoted).join(", ")
      }.`,
    );
  },

  "count:words_japanese"(reply, args) {
    const step = args.number("N");
    const due = words(reply).filter((_, i) => (i + 1) % step === 0);
    const others = due.filter((word) => !/^\p{Nd}*$|[\u3040-\u30ff\u4e00-\u9fff]/u.test(trimmed(word)));
    return brokenBy(others, `Words ${step}, ${2 * step}, ${3 * step} and so on must be in Japanese script`);
  },

  "count:keywords_multiple"(reply, args) {
    const wrong = [1, 2, 3, 5, 7].flatMap((wanted, i) => {
      const keyword = args.text(`keyword${i + 1}`).trim();
      const found = occurrences(reply.toLowerCase(), keyword.toLowerCase());
      return found === wanted ? [] : [`${quoted(keyword)} has ${found} and needs ${wanted}`];
    });
    return unless(wrong.length === 0, `Each keyword must have an exact number of uses: ${wrong.join("; ")}.`);
  },
};

function atLeast(wanted: number, things: string, found: number): Fault {
  return unless(found >= wanted, `The reply must have at least ${wanted} ${things}: found ${found}.`);
}
