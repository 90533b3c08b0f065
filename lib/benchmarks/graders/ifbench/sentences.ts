import { quoted } from "../../../metrics/metric.ts";
import { type Family, listed, rising, unless } from "./constraint.ts";
import { sentences } from "./english.ts";
import { bareWords, hasWord, initial, trimmed, words } from "./text.ts";

/** Constraints on a reply's sentences in turn. */
export const sentenceRules: Family = {
  "sentence:alliteration_increment"(reply) {
    const found = sentences(reply).map((sentence) => {
      const initials = words(sentence).map(trimmed).filter(Boolean).map(initial);
      return initials.filter((letter, i) => letter === initials[i - 1] || letter === initials[i + 1]).length;
    });
    return unless(
      rising(found),
      `Each sentence must have more alliterating words than the last: found ${listed(found)}.`,
    );
  },

  "sentence:keyword"(reply, args) {
    const word = args.text("word");
    const n = args.number("N");
    const all = sentences(reply);
    const places = all.flatMap((sentence, i) => hasWord(sentence, word) ? [i + 1] : []);
    return unless(
      places.includes(n),
      `Sentence ${n} must contain ${quoted(word)}. Of the ${all.length} found, those that do: ${listed(places)}.`,
    );
  },

  "sentence:increment"(reply, args) {
    const step = args.number("small_n");
    const found = sentences(reply).map((sentence) => bareWords(sentence).length);
    const wrong = found.findIndex((count, i) => count !== found[0] + i * step);
    return unless(
      wrong < 0,
      `Each sentence's word count must exceed the last one's by exactly ${step}: ` +
        `sentence ${wrong} has ${found[wrong - 1]} and the next has ${found[wrong]}.`,
    );
  },
};
