import { grouped } from "../examples/alike.ts";
import { clusters } from "../examples/example.ts";
import type { Scores } from "../program/outcome.ts";
import { counted } from "../text/numbers.ts";
import { wordCount } from "../text/words.ts";
import { dataOddities } from "./diagnosis/data.ts";
import type { Oddity } from "./diagnosis/oddity.ts";
import { promptOddities } from "./diagnosis/prompt.ts";
import { replyOddities } from "./diagnosis/replies.ts";
import { planOf } from "./estimate.ts";
import type { Setup } from "./setup.ts";
import { detectableBy } from "./verdict/power.ts";
import { appOddities } from "./diagnosis/app.ts";
import { judgeOddities } from "./diagnosis/judge.ts";

/** Settings of `run.diagnose()`. */
export interface DiagnoseOptions {
  /** How many calibration examples the seed answers: 20 by default. With 0, nothing is sent. */
  examples?: number;
}

/** What can be seen of a run before its search. */
export interface Diagnosis {
  /** How many examples were scored, and the seed's score on them. */
  n: number;
  score: number | null;
  /** About the least gain that the test would find four times in five, from 0 to 1. */
  detectable: number;
  oddities: Oddity[];
}

/** The share of the examples that a better prompt is taken to break, at most, as it mends others. */
const BROKEN = 0.05;

/** Few searches gain more than this. */
const LIKELY = 0.2;

/** What is odd about a run, given the seed's scores on some calibration examples. */
export function diagnosis(
  setup: Setup,
  { n, score, outcomes }: Scores = { n: 0, score: null, outcomes: [] },
): Diagnosis {
  const { data, program: { metric } } = setup;
  const units = clusters(grouped(data.test)).length;
  const room = 1 - (score ?? 0);
  const detectable = detectableBy(units, Math.min(BROKEN, room / 2));
  const replies = replyOddities(outcomes, data.calibration, metric);
  const isHopeless = detectable > Math.min(LIKELY, room) && !replies.some(({ kind }) => kind === "nearly perfect");
  const small: Oddity = {
    kind: "small test",
    message: `With ${counted(units, "independent test example")}, a gain under about ${Math.round(100 * detectable)} ` +
      "points is likely to go unproven.",
    remedy: "Add rows, or give the test more of them with --split.",
  };
  const oddities = [
    ...promptOddities(setup),
    ...overCap(setup),
    ...judgeOddities(setup, outcomes),
    ...dataOddities(data, metric),
    ...appOddities(setup.program, outcomes),
    ...replies,
  ];
  return { n, score, detectable, oddities: isHopeless ? [...oddities, small] : oddities };
}

function overCap(setup: Setup): Oddity[] {
  const { maxWords = Infinity } = planOf(setup);
  const words = Math.max(...Object.values(setup.program.seed).map(wordCount));
  if (words <= maxWords) return [];
  return [{
    kind: "over the cap",
    message: `The seed has ${
      counted(words, "word")
    }, and the cap is ${maxWords}, so only shorter prompts will be tried.`,
    remedy: "To let it grow, raise --max-words.",
  }];
}
