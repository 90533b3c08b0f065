import { quoted } from "../../../metrics/metric.ts";
import { brokenBy, clashes, type Family, listed, unless } from "./constraint.ts";
import { sentences, startsWithVerb, syllables, tokens } from "./english.ts";
import { bare, bareWords, initial, length, trimmed, words } from "./text.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyza";
const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97];

/** Constraints on the choice and order of words. */
export const wordRules: Family = {
  "words:alphabet"(reply) {
    const all = bareWords(reply);
    if (!/^[a-z]/.test(all[0] ?? "")) return "The first word must start with a letter from a to z.";
    const pairs = clashes(all, (a, b) => ALPHABET.includes(initial(a) + initial(b)));
    return brokenBy(pairs, "Each word must start with the letter after the one that the word before starts with");
  },

  "words:vowel"(reply) {
    const lines = reply.trim().split("\n").length;
    const vowels = new Set(reply.toLowerCase().match(/[aeiou]/g));
    if (lines > 1) return `The reply must be one line, with at most three different vowels: found ${lines} lines.`;
    return unless(vowels.size <= 3, `At most three different vowels may occur: found ${listed([...vowels])}.`);
  },

  "words:consonants"(reply) {
    const others = words(reply).filter((word) => !/[b-df-hj-np-tv-z]{2}/i.test(word));
    return brokenBy(others, "Every word must have two consonants in a row");
  },

  "words:palindrome"(reply) {
    const found = bareWords(reply).filter((word) => length(word) >= 5 && word === [...word].reverse().join("")).length;
    return unless(found >= 10, `At least 10 words must be palindromes of five or more letters: found ${found}.`);
  },

  "words:prime_lengths"(reply) {
    const others = words(bare(reply)).filter((word) => !PRIMES.includes(length(word)));
    return brokenBy(others, "Every word's length must be a prime number");
  },

  async "words:start_verb"(reply) {
    return unless(await startsWithVerb(reply), `The reply must start with a verb: found ${quoted(words(reply)[0])}.`);
  },

  "words:repeats"(reply, args) {
    const most = args.number("small_n");
    const overused = [...Map.groupBy(bareWords(reply), (word) => word).values()].filter((uses) => uses.length > most)
      .sort((a, b) => b.length - a.length).map((uses) => `${quoted(uses[0])} ${uses.length} times`);
    return unless(overused.length === 0, `No word may occur more than ${most} times: found ${listed(overused)}.`);
  },

  "words:odd_even_syllables"(reply) {
    const pairs = clashes(bareWords(reply), (a, b) => syllables(a) % 2 !== syllables(b) % 2);
    return brokenBy(pairs, "Words must alternate between odd and even numbers of syllables");
  },

  "words:no_consecutive"(reply) {
    const pairs = clashes(bareWords(reply), (a, b) => initial(a) !== initial(b));
    return brokenBy(pairs, "Neighbouring words must start with different letters");
  },

  "words:last_first"(reply) {
    const all = sentences(reply).map((sentence) => words(trimmed(sentence)));
    const breaks = all.slice(1).flatMap(([first = ""], i) => {
      const last = all[i].at(-1) ?? "";
      return first !== "" && first === last ? [] : [`${last}. ${first}`];
    });
    return brokenBy(breaks, "Each sentence must start with the last word of the one before");
  },

  "words:paragraph_last_first"(reply) {
    const others = reply.split("\n").map((line) => words(trimmed(line.trim()))).filter((all) => all[0] !== all.at(-1));
    return brokenBy(
      others.map((all) => `${all[0]} … ${all.at(-1)}`),
      "Each line must end with the word it starts with",
    );
  },

  "words:keywords_specific_position"(reply, args) {
    const keyword = args.text("keyword").trim();
    const n = args.number("n");
    const m = args.number("m");
    const all = sentences(reply);
    const rule = `Word ${m} of sentence ${n} must be ${quoted(keyword)}`;
    if (all[n - 1] === undefined) return `${rule}: the reply ends with sentence ${all.length}.`;
    const found = tokens(all[n - 1]).filter((token) => /[\p{L}\p{N}]/u.test(token));
    if (found[m - 1] === undefined) return `${rule}: that sentence ends with word ${found.length}.`;
    return unless(found[m - 1].toLowerCase() === keyword.toLowerCase(), `${rule}: found ${quoted(found[m - 1])}.`);
  },

  "words:words_position"(reply, args) {
    const keyword = args.text("keyword").trim();
    const all = tokens(reply);
    const last = all.at(-1)!;
    const found = [all[1] ?? "", all.at(last.length === 1 && bare(last) === "" ? -3 : -2) ?? ""];
    return unless(
      found.every((token) => token.toLowerCase() === keyword.toLowerCase()),
      `The second and the second-last word must be ${quoted(keyword)}, with any mark but the closing one counted ` +
        `as a word: found ${found.map(quoted).join(" and ")}.`,
    );
  },
};
