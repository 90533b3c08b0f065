// The kinds of rewrite. No one kind suits every reflector and task, so those that have won get the next turns.
import { inputText, targetText } from "../../examples/example.ts";
import { copiedSpans } from "../../reflection/copies.ts";
import { applyEditBlock, withAddition } from "../../reflection/edits.ts";
import type { Observation } from "../../reflection/evidence.ts";
import type { Brief } from "../../reflection/brief.ts";
import { LONG, type Rewrite, rewrite } from "../../reflection/reflect.ts";
import { addedRules, type Form } from "../../reflection/templates.ts";
import { sample } from "../../statistics/random.ts";
import { wordCount } from "../../text/words.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "../parts/batch.ts";
import { isPrivate } from "../parts/demonstrations.ts";
import { atNode, briefOf, nodeInTurn } from "../parts/nodes.ts";
import { besideSuccesses, groupOf, kindsOfFailure } from "./failures.ts";
import { type JointMemo, winRate } from "./memo.ts";
import { definitionMessages, editMessages, type Picture, shorterMessages, wholeMessages } from "./messages.ts";
import type { Variant } from "./recipe.ts";
import type { JointSettings } from "./settings.ts";
import { isTooLong, nodeOverCap } from "./shots.ts";
import { outputName } from "../../program/nodes.ts";

/** Each kind, and how a candidate of it is described. Until any has won, they are tried in this order, the easiest first. */
const CHANGES = {
  definitions: "definitions of the confused labels",
  rules: "a rule for each failure",
  whole: "a new instruction",
  edits: "edits to the instruction",
  shorter: "a shorter instruction",
};

type Kind = keyof typeof CHANGES;

/** Most rewrites do a little harm. */
const HOPE = -0.01;

/** A rewrite, with the failures that it was written from. It has no variant if the reply could not be used. */
export interface Redraft extends Rewrite {
  kind: string;
  group?: readonly Observation[];
  variant?: Variant;
}

/** Asks for an iteration's rewrites. Each is a promise of its own, so that none waits for the others. */
export function rewritesOf(
  search: Iteration,
  memo: JointMemo,
  answered: ParentBatch,
  settings: JointSettings,
): Promise<Redraft>[] {
  const { parent, batch, outcomes } = answered;
  const { recipe, failed } = memo;
  const { labels, severalLabels } = search.nodes[outputName(search.nodes)];
  const kinds = kindsOfFailure(batch, Boolean(labels) && !severalLabels);
  const overCap = nodeOverCap(recipe, settings);
  if (kinds.length === 0 && !overCap) return [];

  const node = overCap ?? nodeInTurn(search);
  const brief = { ...briefOf(search, { ...parent, prompts: recipe.instructions }, node), maxWords: settings.maxWords };
  const isOutput = node === outputName(search.nodes);
  const shots = isOutput ? recipe.shown.length : 0;
  const picture = { node: search.nodes[node], shots, answered: batch.length, kinds, failed };
  const suits = {
    definitions: isOutput && labels,
    edits: true,
    rules: isOutput,
    whole: wordCount(brief.prompt) <= LONG,
    shorter: false,
  };
  const suitable: Kind[] = overCap ? ["shorter"] : (Object.keys(CHANGES) as Kind[]).filter((kind) => suits[kind]);

  return takeTurns(memo, suitable, settings.children).map(async (kind, child): Promise<Redraft> => {
    const group = kinds.length === 0 ? [] : groupOf(kinds, child, settings.groupSize);
    const isSmallQuestion = kind === "rules" || kind === "definitions";
    const evidence = atNode(search, node, isSmallQuestion ? group : besideSuccesses(group, kinds, batch), outcomes);
    const { temperature, maxTokens } = settings;
    const refused: string[] = [];
    const { prompt, record, lost } = await rewrite(
      {
        reflector: search.reflector,
        node,
        brief,
        evidence,
        temperature,
        maxTokens,
        labels: ["rewrite", search.iteration, child],
      },
      formOf(kind, { search, picture, brief, group, settings, refused }),
    );
    // A shorter prompt need not mend the failures that it was shown.
    const written = {
      kind,
      group: overCap ? undefined : group,
      lost,
      record: { ...record, refused: refused.length > 0 ? refused : undefined },
    };
    if (prompt === undefined) return written;
    const changed = { ...recipe, instructions: { ...recipe.instructions, [node]: prompt } };
    const failure = faultOf(search, brief, prompt) ??
      (!overCap && isTooLong(search, changed, settings)
        ? "With its demonstrations, it passes the cap on words."
        : undefined);
    if (failure) return { ...written, record: { ...written.record, failure } };
    return { ...written, variant: { recipe: changed, change: CHANGES[kind], hope: HOPE } };
  });
}

/** The kinds of some rewrites. Each counts as a lost try for the next, so that the others get their turns. */
function takeTurns(memo: JointMemo, kinds: readonly Kind[], count: number): Kind[] {
  const taken: Kind[] = [];
  const rateOf = (kind: Kind) => winRate(memo, kind, taken.filter((other) => other === kind).length);
  while (taken.length < count) taken.push(kinds.reduce((best, kind) => rateOf(kind) > rateOf(best) ? kind : best));
  return taken;
}

/** All that one rewrite is written from. The edits that cannot be made are added to `refused`. */
interface Commission {
  search: Iteration;
  picture: Picture;
  brief: Brief;
  group: readonly Observation[];
  settings: JointSettings;
  refused: string[];
}

function formOf(kind: Kind, commission: Commission): Form {
  const { picture, brief, settings, refused } = commission;
  const append = ({ prompt }: Brief, block: string) => {
    const lines = addedRules.apply(brief, block).slice(prompt.length).trim();
    return lines ? withAddition(brief, lines) : prompt;
  };
  const edit = (_: Brief, block: string) => {
    const edited = applyEditBlock(brief, block);
    refused.push(...edited.refused);
    return edited.prompt;
  };
  const words = Math.min(settings.maxWords ?? LONG, Math.floor(settings.maxTokens / 3));
  const forms: Record<Kind, Form> = {
    definitions: { messages: () => definitionMessages(brief, inputsByLabel(commission)), apply: append },
    edits: { messages: (_, cases) => editMessages(picture, brief, cases), apply: edit },
    rules: { messages: addedRules.messages, apply: append },
    shorter: { messages: (_, cases) => shorterMessages(picture, brief, cases), apply: edit },
    whole: { messages: (_, cases) => wholeMessages(picture, brief, cases, words), apply: edit },
  };
  return forms[kind];
}

/** Five training inputs for each label that a group's failures wanted or were given, with those failures first. */
function inputsByLabel({ search, picture, group }: Commission): Map<string, string[]> {
  const labelsIn = (value: unknown) => [value].flat().flatMap((one) => targetText(one).split(", "));
  const confused = new Set(group.flatMap(({ example, output }) => [...labelsIn(example.target), ...labelsIn(output)]));
  const shuffled = sample(search.train, Infinity, search.random("definitions", search.iteration));
  const examples = [...new Set([...group.map(({ example }) => example), ...shuffled])];
  const lists = picture.node.labels!.filter((label) => confused.has(label)).map((label): [string, string[]] => {
    const own = examples.filter(({ target }) => labelsIn(target).includes(label)).slice(0, 5);
    return [label, own.map(({ input }) => inputText(input).replace(/\s+/g, " ").slice(0, 300).toWellFormed())];
  });
  return new Map(lists.filter(([, inputs]) => inputs.length > 0));
}

function faultOf({ nodes, train }: Iteration, brief: Brief, prompt: string): string | undefined {
  if (prompt === brief.prompt) return "It changes nothing.";
  if (prompt === "") return "It leaves no instruction.";
  const [copy] = isPrivate(nodes) ? copiedSpans(prompt, train, brief.prompt) : [];
  return copy && `It quotes example ${copy.example}, and the task allows no demonstrations.`;
}
