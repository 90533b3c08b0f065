import { clusters, type Example, SPLITS, type Splits } from "../examples/example.ts";
import type { Step } from "../optimizers/step.ts";
import type { Prompts } from "../program/nodes.ts";
import { isScored, type Outcome } from "../program/outcome.ts";
import { turnsOf, withoutTurns, withTurns } from "../program/turns.ts";
import { maskingOf } from "../run/mask.ts";
import type { RunRecord } from "../run/record.ts";
import type { Entry, RunHeader, TestRecord } from "../store/schema.ts";
import type { Verdict } from "../store/verdict.ts";

const WITHHELD = "Withheld, as it may quote an example.";

/**
 * A run's journal with only its ids, scores, costs and prompts, and in those no span of an example. Each field that
 * stays is named, so that a new one is left out until it is known to be safe.
 */
export function redacted(run: RunRecord): [RunHeader, ...Entry[]] {
  const { format, rules, task, metric, optimizer, model, reflector, seed, forkedAt } = run.settings;
  const mask = maskingOf(run);
  const masked = (prompts: Prompts): Prompts =>
    Object.entries(withoutTurns(prompts)).reduce((earlier, [node, prompt]) => {
      const named = turnsOf(prompts, node).map(({ example }) => ({ example, input: "", output: "" }));
      return withTurns({ ...earlier, [node]: mask(prompt) }, node, named);
    }, {});
  const blank = SPLITS.map((name) => [name, blanked(run.data[name])]);
  const nodes = task.nodes && Object.fromEntries(
    Object.entries(task.nodes).map(([name, node]) => [name, {
      needs: node.needs,
      ..."prompt" in node ? { prompt: mask(node.prompt), frozen: node.frozen } : { code: node.code },
    }]),
  );
  const header: RunHeader = {
    format,
    rules,
    optimizer,
    seed,
    forkedAt,
    redacted: true,
    task: {
      prompt: mask(task.prompt),
      description: task.description && mask(task.description),
      nodes,
      app: task.app && { code: task.app.code },
    },
    metric: { name: metric.name },
    model: { name: model.name, identity: {} },
    reflector: { name: reflector.name, identity: {} },
    data: Object.fromEntries(blank) as Splits,
  };
  const steps = run.steps.map((step): Step => {
    const { kind, iteration, parents, trials, accepted, chosen, measures, done, cost } = step;
    return {
      kind,
      iteration,
      parents,
      trials,
      accepted,
      chosen,
      measures,
      done,
      cost,
      targets: step.targets && {},
      candidates: step.candidates.map(({ id, prompts, parents, change, demonstrations }) => {
        return { id, prompts: masked(prompts), parents, change: change && mask(change), demonstrations };
      }),
      evaluations: step.evaluations.map(({ candidate, purpose, split, status, score, n, outcomes }) => {
        return { candidate, purpose, split, status, score, n, outcomes: outcomes.map(bare) };
      }),
      reflections: step.reflections.map(({ purpose, node, evidence, candidate, failure }) => {
        return { purpose, node, evidence, messages: [], candidate, failure: failure && mask(failure) };
      }),
    };
  });
  const tests = run.tests.map(({ kind, prompts, seed, best, verdict, rescored, cost }): TestRecord => ({
    kind,
    prompts: masked(prompts),
    verdict: withoutLabels(verdict, mask),
    rescored,
    cost,
    seed: seed.map((pass) => pass.map(bare)),
    best: best.map((pass) => pass.map(bare)),
  }));
  return [header, ...steps, ...tests];
}

/** A label is a target, so it is numbered. */
function withoutLabels(verdict: Verdict, mask: (text: string) => string): Verdict {
  const { sentence, notices, labels } = verdict;
  const numbered = (text: string) =>
    (labels ?? []).reduce((rest, { label }, i) => rest.replaceAll(JSON.stringify(label), `"label ${i + 1}"`), text);
  return {
    ...verdict,
    sentence: numbered(sentence),
    inUse: verdict.inUse && { ...verdict.inUse, sentence: numbered(verdict.inUse.sentence) },
    notices: notices?.map((notice) => mask(numbered(notice))),
    labels: labels?.map((recall, i) => ({ ...recall, label: `label ${i + 1}` })),
  };
}

/** Examples that are not independent keep a group, which is only a number. */
function blanked(examples: readonly Example[]): Example[] {
  const groups = clusters(examples).filter(({ length }) => length > 1);
  const names = new Map(groups.flatMap((members, i) => members.map((example) => [example, `${i}`])));
  return examples.map((example) => ({ id: example.id, input: "", group: names.get(example) }));
}

function bare(outcome: Outcome): Outcome {
  if (!isScored(outcome)) return { kind: "unscored", example: outcome.example, reason: WITHHELD };
  const { kind, example, score, counts, display } = outcome;
  return { kind, example, score, counts, display, trace: {} };
}
