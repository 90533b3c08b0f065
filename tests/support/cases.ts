// deno-lint-ignore-file no-explicit-any
// The small files of tests/fixtures/cases, and a model for their tickets.
import { join } from "node:path";
import { ROOT } from "./cli.ts";
import { fence } from "./scripted.ts";

export const casePath = (name: string) => join(ROOT, "tests/fixtures/cases", name);
export const TEAMS = ["billing", "shipping", "accounts", "hardware"];

const textOf = ({ messages }: any) => messages.map(({ content }: any) => content).join("\n");

/** The team of the last ticket in a request. */
export const teamOf = (request: any) => TEAMS[textOf(request).match(/(?<=about kw)\d+/g).at(-1) % 4];

export const isRewrite = (request: any) =>
  /two lines of ```|Turn each case|Reply in this form|Reply in JSON|Reply with JSON/.test(textOf(request));

/** The instruction that a reflector is shown. */
export const shownPrompt = (request: any) =>
  textOf(request).match(/(?:instruction|validation):\n(`{3,})\n([^]*?)\n\1(?!`)/)?.[2];

/** It is right once a prompt says RULES. As a reflector, it writes `rewrite` of the prompt that it is shown. */
export function learner(rewrite = (prompt: string) => fence(`${prompt}\nRULES apply.`)) {
  return (request: any) => {
    if (!isRewrite(request)) return textOf(request).includes("RULES") ? teamOf(request) : "unknown";
    const prompt = shownPrompt(request);
    return prompt === undefined ? fence("Nothing to add.") : rewrite(prompt);
  };
}
