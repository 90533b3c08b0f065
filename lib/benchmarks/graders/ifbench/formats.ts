import { quoted } from "../../../metrics/metric.ts";
import { brokenBy, type Family, listed, rising, unless } from "./constraint.ts";
import { sentences, tokens } from "./english.ts";
import { bare, occurrences, trimmed, words } from "./text.ts";

// Unicode also calls digits and each half of a flag emoji.
const EMOJI = /(?![\p{ASCII}\p{Regional_Indicator}])\p{Emoji}/u;

/** Constraints on layout and marks. */
export const formats: Family = {
  "format:parentheses"(reply) {
    let open: string[] = [];
    let depth = 0;
    let deepest = 0;
    for (const mark of reply.match(/[()[\]{}]/g) ?? []) {
      if ("([{".includes(mark)) depth = Math.max(depth, open.push(mark));
      else if (open.pop() === "([{"[")]}".indexOf(mark)]) deepest = Math.max(deepest, depth);
      else [open, depth] = [[], 0];
    }
    return unless(deepest >= 5, `Matching brackets must nest 5 levels deep: found ${deepest}.`);
  },

  "format:quotes"(reply) {
    const open: string[] = [];
    let depth = 0;
    let unwound = 0;
    for (const mark of reply.match(/["']/g) ?? []) {
      if (open.at(-1) === mark) open.pop();
      else depth = Math.max(depth, open.push(mark));
      unwound = Math.max(unwound, depth - open.length);
    }
    return unless(unwound >= 3, `Straight double and single quotes must nest in turn 3 levels deep: found ${unwound}.`);
  },

  "format:options"(reply, args) {
    const given = args.text("options");
    const separator = ["/", "or"].find((mark) => given.includes(mark)) ?? ",";
    const options = given.split(separator).map((option) => option.trim());
    const lettered = /^\W*a\W*b\W*c/i.test(given);
    return unless(
      lettered ? options.includes(reply) : options.map(trimmed).includes(trimmed(reply)),
      `The reply must be one of ${options.map(quoted).join(", ")} and nothing else: found ${quoted(reply)}.`,
    );
  },

  "format:newline"(reply) {
    const text = bare(reply).trim();
    const lines = text.split("\n").filter(Boolean).length;
    const found = words(text).length;
    return unless(lines === found, `Each word must have a line of its own: found ${found} words, ${lines} lines.`);
  },

  "format:emoji"(reply) {
    // An emoji after a full stop is split off with the next sentence.
    const all = sentences(reply);
    const points = all.map((sentence) => [...bare(sentence).trim()]);
    const ends = points.map((own, i) => own.length > 0 && EMOJI.test([...own.slice(-2), points[i + 1]?.[0]].join("")));
    return brokenBy(all.filter((_, i) => !ends[i]), "Every sentence must end with an emoji");
  },

  "format:line_indent"(reply) {
    // Of two blank lines in a row, the official grader drops only the first.
    let dropped = false;
    const lines = reply.split("\n").filter((line) => !(dropped = !dropped && line.trim() === ""));
    const indents = lines.map((line) => line.search(/[^ ]|$/));
    return unless(rising(indents), `Each line must start with more spaces than the last: found ${listed(indents)}.`);
  },

  "format:quote_unquote"(reply) {
    const text = words(reply.replaceAll(`'"'`, "")).join("");
    const last = [...text].findLast((point) => point === '"' || /\D/.test(bare(point)));
    const rule = "Every quoted phrase must be followed by unquoted words";
    if (text.includes('""')) return `${rule}: found one quote right after another.`;
    return unless(last !== '"', `${rule}: the reply ends with a quote.`);
  },

  "format:list"(reply, args) {
    const marker = args.text("sep");
    const found = occurrences(reply, marker);
    return unless(found >= 2, `At least 2 list items must be marked by ${quoted(marker)}: found ${found}.`);
  },

  "format:thesis"(reply) {
    const find = (text: string, tag: string, other: string) => text.indexOf(text.includes(tag) ? tag : other);
    const start = find(reply, "<i>", "<em>");
    const text = reply.slice(start);
    const end = find(text, "</i>", "</em>");
    if (start < 0 || end < 0) return "A thesis must stand between the HTML tags <i> and </i>: found no such pair.";
    // The official offsets suit <i>, so the last character of an <em> tag passes for text.
    if (text.slice(3, end).trim() === "") return "A thesis must stand between <i> and </i>: the tags are empty.";
    return unless(text.slice(end + 4).trim() !== "", "More text must follow the thesis in italics: found none.");
  },

  "format:sub-bullets"(reply) {
    const alone = reply.split("*").slice(1).filter((item) => !item.includes("-")).map((item) => `*${item}`);
    return brokenBy(alone, 'Every "*", even in bold text, must be followed by a "-" sub-bullet before the next "*"');
  },

  "format:no_bullets_bullets"(reply) {
    const lines = reply.split("\n").map((line) => line.trim());
    const first = lines.findIndex((line) => line[0] === "*");
    const rule = 'At least 2 sentences must come first, then at least 2 "*" bullets and nothing else';
    if (first < 0) return `${rule}: found no such bullet.`;
    const prose = lines.slice(0, first);
    const bullets = lines.slice(first);
    const count = prose.flatMap(sentences).length;
    if (prose.slice(0, -1).includes("")) return `${rule}: a blank line may only come right before the first bullet.`;
    return brokenBy(bullets.filter((line) => line[0] !== "*"), rule) ??
      unless(count >= 2 && bullets.length >= 2, `${rule}: found ${count} and ${bullets.length}.`);
  },

  "format:title_case"(reply) {
    // A token with mixed case after its first letter, such as "iPhone", passes.
    const others = tokens(reply).filter((token) => {
      const rest = token.slice(1);
      return /^\p{Ll}/u.test(token) && (rest === "" || /\p{Ll}/u.test(rest) !== /\p{Lu}/u.test(rest));
    });
    return brokenBy(others, "Every word, even a minor one, must start with a capital");
  },

  "format:output_template"(reply) {
    const missing = ["My Answer:", "My Conclusion:", "Future Outlook:"].filter((label) => !reply.includes(label));
    return unless(
      missing.length === 0,
      `The template's labels must all occur: ${listed(missing.map(quoted))} missing.`,
    );
  },

  "format:no_whitespace"(reply) {
    const found = reply.match(/\s/g)?.length ?? 0;
    return unless(found === 0, `The reply must have no spaces, tabs or line breaks: found ${found}.`);
  },
};
