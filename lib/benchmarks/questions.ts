import type { Example } from "../examples/example.ts";
import { answerF1, finalAnswer } from "../metrics/answers.ts";
import { judge } from "../metrics/judge.ts";
import type { Metric } from "../metrics/metric.ts";
import { squadForm } from "../metrics/forms.ts";
import { exactMatch, tokenF1 } from "../metrics/text.ts";
import type { Task } from "../program/task.ts";
import { type Benchmark, ending, type LoaderOptions } from "./benchmark.ts";

/** A question with a short answer. */
export interface ShortAnswerQuestion extends Pick<Example, "group" | "split"> {
  /** By default, its place in the list. */
  id?: string;
  question: string;
  /** Any of them is right. */
  answers: readonly string[];
  context?: string;
}

/** What sets one question-answering task apart from the others. */
export interface QuestionTaskOptions {
  description: string;
  grader: NonNullable<LoaderOptions["grader"]>;
  /** Says what the answer looks like, if not a few words. */
  format?: string;
  /** The only answers there are, where they are few. */
  labels?: string[];
  /** Answers that F1 gives no partial credit for. */
  closed?: readonly string[];
  /** Replaces SQuAD's normal form. */
  normalize?: (text: string) => string;
}

/** A benchmark whose inputs are `{ context, question }`, and whose targets are lists of right answers. */
export function questionAnswering(questions: readonly ShortAnswerQuestion[], quiz: QuestionTaskOptions): Benchmark {
  const examples = questions.map(({ question, answers, context, ...marks }, i): Example => ({
    ...marks,
    id: marks.id ?? String(i + 1),
    input: { ...context !== undefined && { context }, question },
    target: [...new Set(answers)],
  }));
  return { task: questionTask(quiz), examples };
}

function questionTask(quiz: QuestionTaskOptions): Task {
  const { description, labels, format = "as few words as will do" } = quiz;
  const request = labels
    ? `Reply with one word: ${labels.join(" or ")}.`
    : `Finish with a line "Answer: <answer>", giving ${format}.`;
  return {
    description,
    prompt: "Answer the question. If a context comes with it, rely on that.",
    template: ending(request),
    ...labels && { labels },
    metric: metricOf(quiz),
  };
}

function metricOf({ grader, closed, normalize }: QuestionTaskOptions): Metric {
  if (grader === "exact") return exactMatch({ extract: finalAnswer, normalize: normalize ?? squadForm });
  if (grader === "f1") return normalize ? tokenF1({ extract: finalAnswer, normalize }) : answerF1({ closed });
  return judge({
    rubric: "The reply is correct if its final answer means the same as any one item of the reference, in any words.",
  });
}

/** A titled paragraph, as it stands in a context or a corpus. */
export function passage(title: string, text: string): string {
  return `[${title}] ${text}`.trim();
}

/** Passages as one context. */
export function joined(passages: readonly string[]): string {
  return passages.join("\n\n");
}
