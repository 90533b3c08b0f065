import type { Example } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { Meter } from "../models/meter.ts";
import type { Session } from "../models/session.ts";
import type { Outcome } from "../program/outcome.ts";
import { Scorer } from "../program/scorer.ts";
import { scorePair } from "../program/served.ts";
import type { Task } from "../program/task.ts";
import { copyFinder } from "../reflection/copies.ts";
import { seeded } from "../statistics/random.ts";
import { digest } from "../text/digest.ts";
import { counted } from "../text/numbers.ts";
import { checkOptions } from "../text/options.ts";
import { wordsOf } from "../text/words.ts";
import { type ComparedSide, Contender } from "./compare/contender.ts";
import { checkMargin, type SideBySide, sideBySide } from "./compare/finding.ts";
import { judgeNotices } from "./diagnosis/judge.ts";
import type { EvaluateOptions } from "./evaluate.ts";
import type { RunScreen } from "./record.ts";
import { inSession } from "./session.ts";

/** What `compare()` takes. One judge grades both sides: the `reflector`, or else the model of `a`. */
export interface CompareOptions extends Omit<EvaluateOptions, "task" | "test"> {
  /** It needs no prompt if both sides have one. */
  task: Omit<Task, "prompt"> & Partial<Task>;
  /** What you have now. */
  a?: ComparedSide;
  /** What would take its place. */
  b?: ComparedSide;
  /** The loss of score that you would take, such as 0.02. Without one, `b` is never found to be "no worse". */
  margin?: number;
}

/** Scores two prompts or two models on the same examples, and says whether the second can take the first's place. */
export async function compare(options: CompareOptions, screen: RunScreen): Promise<SideBySide> {
  const names = [
    "task",
    "examples",
    "a",
    "b",
    "margin",
    "model",
    "reflector",
    "budget",
    "seed",
    "cache",
    "signal",
  ] as const;
  checkOptions("compare()", options, names);
  const { a = {}, b = {}, model = a.model ?? b.model, reflector = a.model ?? model, seed } = options;
  for (const side of [a, b]) checkOptions("A side of compare()", side, ["prompt", "model", "name"]);
  const margin = checkMargin(options.margin);
  const examples = checkExamples(options.examples, "examples");
  const common = { task: options.task as Task, model, reflector, seed };
  const sides = [a, b].map((side) => new Contender(side, common, examples));
  const isOneModel = digest(sides[0].setup.model.identity) === digest(sides[1].setup.model.identity);
  if (isOneModel && digest(sides[0].prompts) === digest(sides[1].prompts)) {
    throw new RangeError("The two sides are the same. Give one of them another prompt or another model.");
  }

  const { result: outcomes, ...told } = await withNotices(
    options,
    screen,
    (session) => answer(sides, examples, session, isOneModel),
  );
  if (!isOneModel) { for (const side of sides) side.checkModelUsed(); }
  const [first, second] = sides.map(({ setup }) => setup.model.name);
  const called = first === second ? ["A", "B"] : [first, second];
  const answered = sides.map((side, i) => side.answered([a, b][i].name ?? called[i], outcomes[i]));
  const { setup } = sides[1];
  const found = sideBySide(answered, {
    examples,
    metric: setup.program.metric,
    margin,
    random: seeded(setup.seed, "bootstrap"),
  });
  const notices = new Set([
    ...found.notices,
    ...sides.flatMap((side, i) => copiedNotice(answered[i].name, side, examples)),
    ...sides.flatMap(({ setup }) => judgeNotices(setup, outcomes[0], outcomes[1], found.gain)),
    ...told.notices,
  ]);
  const result = { ...found, notices: [...notices], spent: told.spent };
  return screen.present(result, { kind: "comparison", comparison: result });
}

/** Does some work under its caps, and keeps what it tells that bears on the result. */
export async function withNotices<T>(
  { budget, cache, signal }: Pick<EvaluateOptions, "budget" | "cache" | "signal">,
  screen: RunScreen,
  work: (session: Session) => Promise<T>,
): Promise<Pick<SideBySide, "notices" | "spent"> & { result: T }> {
  const meter = new Meter(budget);
  const notices: string[] = [];
  const shown = screen.watch();
  const hear: typeof shown.hear = (event) => {
    if (event.kind === "notice" && !event.passing) notices.push(event.message);
    shown.hear(event);
  };
  const { keepsReplies } = screen;
  const result = await inSession({ meter, cache, keepsReplies, signal, watch: { ...shown, hear } }, work);
  return { result, notices, spent: meter.spent };
}

/** On one model the sides take turns, so that a server's bad minute hits them alike. */
function answer(sides: Contender[], examples: Example[], session: Session, isOneModel: boolean): Promise<Outcome[][]> {
  const [a, b] = sides.map(({ setup, side }) => ({ ...side, setup }));
  const label = "Scoring both sides";
  const scorer = new Scorer(a.setup, session);
  return isOneModel ? scorePair(scorer, [a, b], examples, { label }) : scorer.scoreInTurn([a, b], examples, label);
}

/** Rows from one template share some words. A prompt quotes a row if it has all of its input, or this many words. */
const QUOTED = 20;

function copiedNotice(name: string, { prompts }: Contender, examples: readonly Example[]): string[] {
  const find = copyFinder(examples.map(({ id, input }) => ({ id, input })));
  const spans = find(Object.values(prompts).join("\n"))
    .filter(({ source, from, to }) => to - from >= Math.min(QUOTED, wordsOf(source.text).length));
  const ids = [...new Set(spans.map(({ source }) => source.example.id))];
  if (ids.length === 0) return [];
  const quoted = `${counted(ids.length, "example")}, such as example ${ids[0]}`;
  return [`The prompt of ${name} quotes ${quoted}. Compare on rows that no search has seen.`];
}
