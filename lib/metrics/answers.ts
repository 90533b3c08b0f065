import { targetText } from "../examples/example.ts";
import { type Metric, quoted, targetOf } from "./metric.ts";
import { squadForm } from "./forms.ts";
import { tokenF1 } from "./text.ts";

/** The line that follows a reply's last "Answer:", or else the whole reply. */
export function finalAnswer(reply: string): string {
  const marked = [...reply.matchAll(/\banswer\**:[\s*]*(?=(.*))/gi)].at(-1);
  return (marked?.[1] ?? reply).replace(/^[\s*]+|(?<![\s*])[\s*]+$/g, "");
}

/** TriviaQA's normal form: SQuAD's, except that punctuation and curly apostrophes leave a space behind. */
export function triviaForm(text: string): string {
  return squadForm(text.replace(/[!-/:-@[-`{-~‘’´]/g, " "));
}

/**
 * Token F1 on the final answer, except that a `closed` answer earns all or nothing, whether the reply or the target
 * gives it. With HotpotQA's closed answers, "yes it is" scores 0 against "yes".
 */
export function answerF1({ closed = [] }: { closed?: readonly string[] } = {}): Metric {
  const f1 = tokenF1({ normalize: squadForm });
  return {
    name: "answer F1",
    settings: { closed },
    score(output, example) {
      const answer = finalAnswer(output);
      const given = squadForm(answer);
      const targets = [targetOf(example)].flat().map(targetText);
      const open = targets.filter((target) => {
        const wanted = squadForm(target);
        return wanted === given || !(closed.includes(wanted) || closed.includes(given));
      });
      if (open.length > 0 || targets.length === 0) return f1.score(answer, { ...example, target: open });
      const rule = closed.includes(squadForm(targets[0])) ? " The answer must be that word and nothing else." : "";
      return { score: 0, feedback: `The right answer is ${quoted(targets[0])}.${rule}` };
    },
  };
}

/** The answers that HotpotQA and 2WikiMultiHopQA give no partial credit for. */
export const YES_NO: readonly string[] = ["yes", "no", "noanswer"];
