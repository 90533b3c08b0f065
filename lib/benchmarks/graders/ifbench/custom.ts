import { quoted } from "../../../metrics/metric.ts";
import { brokenBy, clashes, type Family, listed, rising, unless } from "./constraint.ts";
import { sentences } from "./english.ts";
import { CAPITALS } from "./lexicon.ts";
import { bareWords, digitRuns, folded, initial, length, stripped } from "./text.ts";

const DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const OPTION = /^[A-E][.)]\s*[\p{L}\p{N}_]/iu;

/** Constraints that each belong to one prompt. */
export const custom: Family = {
  "custom:multiples"(reply) {
    const wanted = "14, 21, 28, 35, 42, 49";
    const found = listed(digitRuns(reply));
    return unless(found === wanted, `The only numbers must be ${wanted}: found ${quoted(found)}.`);
  },

  "custom:mcq_count_length"(reply) {
    if (!reply.startsWith("Question")) return 'The reply must start with the word "Question".';
    const questions = reply.split(/Question \d+[.):;]?/).filter((text) => text.trim() !== "")
      .map((text) => text.split("\n").map((line) => line.trim()));
    if (questions.length !== 4) {
      return `There must be 4 questions, numbered like "Question 1": found ${questions.length}.`;
    }
    const options = questions.map((lines) => lines.filter((line) => OPTION.test(line)));
    const counts = options.map((lines) => lines.length);
    if (counts.some((count) => count !== 5)) {
      return `Each question must have 5 options on lines of their own, "A)" to "E)": found ${listed(counts)}.`;
    }
    const lengths = questions.map((lines, i) => length(lines.slice(0, lines.indexOf(options[i][0])).join(" ").trim()));
    return unless(rising(lengths), `Each question must have more characters than the last: found ${listed(lengths)}.`);
  },

  "custom:reverse_newline"(reply) {
    const lines = reply.split("\n").map(stripped).filter(Boolean);
    const first = lines.findIndex((line) => line.includes("Zimbabwe"));
    const countries = first < 0 ? [] : lines.slice(first).map(folded);
    if (countries.length < 52) {
      return `At least 52 countries must be listed, a line each, from Zimbabwe on: found ${countries.length}.`;
    }
    return brokenBy(clashes(countries, (a, b) => a >= b), "The lines must be in reverse alphabetical order");
  },

  // The official grader also wants one sentence, which any text is once its punctuation is gone.
  "custom:word_reverse"(reply) {
    const met = bareWords(reply).reverse().join(" ").includes("bald eagle");
    return unless(met, 'The words must be in reverse order and name the animal: "eagle bald" is missing.');
  },

  "custom:character_reverse"(reply) {
    const met = reply.toLowerCase().includes("elgae dlab");
    return unless(met, 'The letters must be in reverse order and name the animal: "elgae dlab" is missing.');
  },

  "custom:sentence_alphabet"(reply) {
    const all = sentences(reply);
    if (all.length !== 26) return `There must be 26 sentences, starting with A to Z in turn: found ${all.length}.`;
    const others = all.filter((sentence, i) => initial(sentence) !== String.fromCharCode("a".charCodeAt(0) + i));
    return brokenBy(others, "The sentences must start with A to Z in turn");
  },

  "custom:european_capitals_sort"(reply) {
    const found = folded(reply).split(",").map((item) => item.trim()).filter(Boolean);
    const rule = `The reply must be only the ${CAPITALS.length} capitals, north to south, with commas between`;
    const wrong = CAPITALS.findIndex((capital, i) => capital !== found[i]);
    if (wrong >= 0) {
      return `${rule}: item ${wrong + 1} should be ${CAPITALS[wrong]}, not ${quoted(found[wrong] ?? "")}.`;
    }
    return unless(found.length === CAPITALS.length, `${rule}: found ${found.length} items.`);
  },

  "custom:date_format_list"(reply) {
    const others = reply.split(",").map((item) => item.trim()).filter((item) => {
      const [year, month, day] = item.split("-").map(Number);
      return !/^\d{4}-\d\d-\d\d$/.test(item) || year < 1769 || year > 1821 || month > 12 || day > DAYS[month - 1];
    });
    return brokenBy(others, "The reply must be only YYYY-MM-DD dates from 1769 to 1821, with commas between");
  },
};
