// deno-lint-ignore-file no-explicit-any
// A task that a scripted model learns from demonstrations, from rules, or from both.
import { exactMatch, jointSearch, openRun, split } from "reflectory";
import { fence, isReflection, scripted } from "./scripted.ts";

export const TEAMS = ["red", "green", "blue", "grey"];

/** Each of `topics` topics has its team. */
export function topicExamples(topics = 8, n = 180) {
  return Array.from({ length: n }, (_, i) => ({
    id: `${i}`,
    input: `ticket number ${i} is about topic${i % topics} today`,
    target: TEAMS[i % topics % TEAMS.length],
  }));
}

export const topicTask = { prompt: "Name the team.", labels: TEAMS, metric: exactMatch() };

/** It knows a topic from a rule "topic3=grey", and from a demonstration if that is in one of the places it `reads`. */
export function topicModel(reads: ("dialogue" | "pairs" | "turns")[] = ["dialogue", "pairs", "turns"]) {
  return scripted(({ messages }) => {
    const [topic] = messages.at(-1).content.match(/topic\d+/);
    const [{ content: prompt }, ...rest] = messages;
    const turn = rest.slice(0, -1).findIndex(({ content }: any) => content.includes(`${topic} `));
    const known = {
      dialogue: prompt.match(RegExp(`${topic} today\nassistant\n(\\w+)`))?.[1],
      pairs: prompt.match(RegExp(`${topic} today\nOutput: (\\w+)`))?.[1],
      turns: turn < 0 ? undefined : rest[turn + 1].content,
    };
    return prompt.match(RegExp(`${topic}=(\\w+)`))?.[1] ?? reads.map((place) => known[place]).find(Boolean) ?? "none";
  });
}

/** It adds a rule for the first topic that it is shown, in whatever form it is asked for. */
export function topicReflector(topics = 8) {
  return scripted((request) => {
    if (!isReflection(request)) throw new Error("The reflector was asked to answer");
    const { content } = request.messages.at(-1);
    const topic = Number(content.match(/about topic(\d+)/)[1]);
    const rule = `Remember topic${topic}=${TEAMS[topic % topics % TEAMS.length]}.`;
    if (content.includes("one to three edits")) return fence(`ADD: ${rule}`);
    const [, whole] = content.match(/instruction:\n```\n([^]*?)\n```/) ?? [];
    return fence(whole ? `${whole}\n${rule}` : rule);
  });
}

export function topicRun(folder: string, { task = {}, settings = {}, topics = 8, ...options }: any = {}) {
  return openRun(folder, {
    task: { ...topicTask, ...task },
    data: split(topicExamples(topics)),
    optimizer: jointSearch({ iterations: 3, ...settings }),
    model: topicModel(),
    reflector: topicReflector(topics),
    ...options,
  });
}
