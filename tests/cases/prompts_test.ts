// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  bestPractices,
  defineOptimizer,
  exactMatch,
  flare,
  gepa,
  gtbp,
  jointSearch,
  openRun,
  paretoSearch,
  raceSearch,
  readExamples,
  split,
} from "reflectory";
import { blocksIn } from "../../lib/program/kept.ts";
import { request } from "../../lib/program/layout.ts";
import { objection } from "../../lib/reflection/brief.ts";
import { readRewrite } from "../../lib/reflection/reply.ts";
import { restored } from "../../lib/reflection/restore.ts";
import { wordCount } from "../../lib/text/words.ts";
import { casePath, isRewrite, learner, shownPrompt } from "../support/cases.ts";
import { fence, scratch, scripted } from "../support/scripted.ts";

const tickets = await readExamples(casePath("tickets.csv"), { input: "text", target: "team" });
const fileText = (name: string) => Deno.readTextFileSync(casePath(name)).trim();

/** A finished run on the tickets. With no demonstrations, only a rewrite can gain. */
async function searched(folder: string, task: any, script: any, options: any = {}) {
  const model = scripted(script);
  const run = await openRun(folder, {
    task: { metric: exactMatch(), demonstrations: "none", ...task },
    data: split(options.examples ?? tickets),
    optimizer: options.optimizer ?? jointSearch({ iterations: 2 }),
    model,
  });
  return {
    run: await run.finish(),
    asked: model.requests.filter(isRewrite),
    sent: model.requests.filter((one) => !isRewrite(one)),
  };
}

const forgetful = learner(() => fence("RULES apply to every ticket."));

Deno.test("a variable in double braces is filled, and every rewrite keeps it as it is written", async () => {
  for (const variable of ["{{text}}", "{{ text }}", "{{{text}}}"]) {
    for (const script of [forgetful, learner(() => fence("RULES apply to {text}"))]) {
      using folder = scratch();
      const { run, sent } = await searched(folder.path, { prompt: `Route it.\n\nTicket: ${variable}` }, script);
      assert.ok(
        sent.every(({ messages }) => messages.length === 1 && /^[^{]*about kw\d+[^{]*$/.test(messages[0].content)),
      );
      assert.ok(
        run.best.score === 1 && run.candidates.every(({ prompt }) => prompt.includes(variable)),
        run.best.prompt,
      );
    }
  }
});

Deno.test("a dotted name is a column's path, the end of one, or a part of its JSON", () => {
  const input = { "vars.text": "{{ user.plan }}", "user": '{"plan": "gold", "seats": [3]}' };
  const prompt = '{{ vars.text }} {text} {{user.plan}} {user.seats[0]} {{user.age}} \\frac{text}{text} {"a": {{text}}}';
  const filled = '{{ user.plan }} {{ user.plan }} gold 3 {{user.age}} \\frac{text}{text} {"a": {{ user.plan }}}';
  assert.equal(request({ prompt }, prompt, { input }).messages[0].content, filled);
});

Deno.test("what no column fills is named before any call, and survives with the template's blocks", async () => {
  using folder = scratch();
  const block = "{% if vip %}\nBe warm. {% if late %}Say sorry.{% endif %}\n{% else %}\nBe brief.\n{% endif %}";
  const prompt = `Route it. The plan is {{plan}}, in {region}.\n${block}\nSign as {{ agent | upper }}.`;
  const model = scripted(forgetful), said: [string, number][] = [];
  const run = await openRun(folder.path, {
    task: { prompt, metric: exactMatch(), demonstrations: "none" },
    data: split(tickets),
    model,
  });
  run.on((event) => event.kind === "notice" && said.push([event.message, model.requests.length]));
  await run.step();
  assert.match(said[0][0], /No column fills "{{plan}}", "{region}"/);
  assert.match(said[1][0], /template logic.*{% if vip %}/);
  assert.deepEqual(said.map(([, calls]) => calls), [0, 0]);
  assert.equal(run.best.score, 1);
  for (const span of [block, "{{plan}}", "{region}", "{{ agent | upper }}"]) {
    assert.ok(run.best.prompt.includes(span), span);
  }
  assert.deepEqual(blocksIn('{{#each a}}x{{else}}y{{/each}} {% set b = 1 %} {{c}} {{"d": 1}}'), [
    "{{#each a}}x{{else}}y{{/each}}",
    "{% set b = 1 %}",
  ]);
});

Deno.test("an expression of any template engine is a tag, and JSON and LaTeX are not", () => {
  const tags = [
    "{{ .Name }}",
    "{{$input}}",
    "{{- x -}}",
    "{{ a + b }}",
    "{{> footer}}",
    "{{ user['id'] }}",
    "{# note #}",
  ];
  assert.deepEqual(blocksIn(`${tags.join(" ")} {{team: x}} x^{{n+1}} \\sqrt{{a+b}} {{{name}}} {"a": {"b": 1}}`), tags);
});

Deno.test("every input column reaches the model, or the user is told", async () => {
  using a = scratch(), b = scratch();
  const examples = tickets.map(({ id, input, target }) => ({ id, input: { ticket: input, plan: "gold" }, target }));
  const { run, sent } = await searched(a.path, { prompt: "Route it for the {plan} plan." }, learner(), { examples });
  assert.deepEqual(sent[0].messages.map(({ role }: any) => role), ["system", "user"]);
  assert.match(
    `${sent[0].messages.map(({ content }: any) => content)}`,
    /^Route it for the gold plan\.,ticket \d+ about kw\d+$/,
  );
  assert.deepEqual([run.best.score, run.notices], [1, []]);
  const told = await searched(b.path, { prompt: "Route it.", template: "{ticket}" }, learner(), { examples });
  assert.match(told.run.notices[0], /"plan", which never reaches the model/);
  const template = "{{ticket}} {{ plan }} {{tone}}";
  const loose = await searched(`${b.path}/loose`, { prompt: "Route it.", template }, learner(), { examples });
  assert.match(loose.sent[0].messages[1].content, /^ticket .* gold {{tone}}$/);
  assert.match(loose.run.notices.join(), /^No column fills "{{tone}}"/);
});

const POLICY = "Never promise a refund.\nRefer legal threats to a manager.";
const GUARDED = { prompt: `Route it.\n${POLICY}\nBe kind.`, keep: [POLICY.replace("\n", " ")] };

Deno.test("a kept span survives under every optimizer, while the rest improves", async () => {
  const script = (request: any) => {
    const { format: { schema } = {} } = request;
    if (!schema) return forgetful(request);
    return JSON.stringify({
      findings: ["Vague."],
      claims: ["RULES apply."],
      revisions: [{ claim: 2, text: "Promise it." }],
      addition: "So.",
    });
  };
  const brief = { iterations: 2 };
  const own = defineOptimizer("own", async ({ offer }) => void await offer("RULES apply."), brief);
  for (
    const optimizer of [
      jointSearch(brief),
      raceSearch(brief),
      paretoSearch(brief),
      gepa(brief),
      flare(brief),
      gtbp(brief),
      bestPractices(),
      own,
    ]
  ) {
    using folder = scratch();
    const { run } = await searched(folder.path, GUARDED, script, { optimizer });
    assert.ok(run.candidates.every(({ prompt }) => prompt.includes(POLICY)), optimizer.name);
    assert.match(run.best.prompt, /RULES/, optimizer.name);
  }
});

Deno.test("it also survives pruning, and neither a hand edit nor an optimizer may drop it", async () => {
  using a = scratch(), b = scratch(), c = scratch();
  const { run, asked } = await searched(a.path, GUARDED, learner());
  assert.ok(asked.some(({ messages }) => messages[0].content.includes('must stay word for word: "Never promise')));
  await run.prune();
  assert.equal(run.best.prompt, `${POLICY}\nRULES apply.`);
  await assert.rejects(run.propose("RULES apply."), /does not keep "Never promise/);
  const rogue = defineOptimizer("rogue", ({ admit }) => void admit({ main: "RULES" }, [0]));
  await assert.rejects(searched(b.path, GUARDED, learner(), { optimizer: rogue }), /lacks "Never promise/);
  await assert.rejects(
    searched(c.path, { ...GUARDED, keep: ["Be rude."] }, learner()),
    /is to keep "Be rude.", which its prompt does not hold/,
  );
});

Deno.test("a dropped span goes back in place of its rewording, or beside its neighbour, and else the rewrite is refused", () => {
  const parent = {
    prompt: "Route it.\n- Never promise a refund to anyone.\n- Be kind.",
    placeholders: [],
    kept: ["Never promise a refund"],
  };
  const cases = [
    [
      "Route well.\n- Always promise a refund to anyone.\nEnd.",
      "Route well.\n- Never promise a refund to anyone.\nEnd.",
    ],
    ["Route it.\n- Be very kind.", "Route it.\n- Never promise a refund to anyone.\n- Be very kind."],
    ["Never promise\na  refund!", "Never promise a refund!"],
    ["All new.", "All new.\nNever promise a refund to anyone."],
  ];
  for (const [rewrite, wanted] of cases) assert.equal(restored(rewrite, parent), wanted);
  const block = "{% if vip %}Be warm.{% endif %}",
    templated = { prompt: `Route it. ${block}`, placeholders: [], kept: [block] };
  const mangled = restored("Route it. {% if gold %}Hurry up now and escalate at once.", templated);
  assert.equal(objection(mangled, templated), "It adds a template tag.");
});

Deno.test("whatever is dropped or changed, a restored rewrite holds the span", () => {
  const text = fc.array(
    fc.constantFrom("Be kind.", "Never lie.", "Never lie to them.", "- Ask", "\n", "\n\n", " ", "{x}", "好。"),
    { maxLength: 8 },
  ).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, text, text, text, (before, span, after, rewrite) => {
      fc.pre(span.trim() !== "");
      const parent = { prompt: before + span + after, placeholders: [], kept: [span.trim()] };
      assert.ok(restored(rewrite, parent).includes(span.trim()));
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a long prompt is improved, by edits or by a reflector that writes it all out", async () => {
  const prompt = fileText("long_prompt.txt");
  const copying = (request: any) => {
    const text = learner()(request);
    return text.length / 3.5 > request.maxTokens ? { text: text.slice(0, 100), finish: "length" } : text;
  };
  const editing = (request: any) =>
    request.messages[0].content.includes("ADD:") ? fence("ADD: RULES apply.") : copying(request);
  for (const optimizer of [jointSearch({ iterations: 1 }), raceSearch({ iterations: 1 })]) {
    for (const script of [editing, copying]) {
      using folder = scratch();
      const { run, asked } = await searched(folder.path, { prompt }, script, { optimizer });
      assert.equal(run.best.prompt, `${prompt}\nRULES apply.`);
      assert.equal(asked.some(({ maxTokens }) => maxTokens > 2048), script === copying);
    }
  }
});

Deno.test("of a reply with several fenced blocks, the instruction alone is taken, or it is asked for again", async () => {
  const parent = fileText("markdown_prompt.md"), prompt = parent.replace("# Format", "RULES apply.\n\n# Format");
  const sample = '```json\n{"team": "x"}\n```', bare = "Say it so:\n```\nThe team is billing.\n```\nNo more.";
  const read = (text: string) => readRewrite({ text, finish: "stop" }, parent).prompt;
  for (const block of [fence(prompt), `\`\`\`markdown\n${prompt}\n\`\`\``, `\`\`\`\`\n${prompt}\n\`\`\`\``]) {
    const replies = [
      `It replied:\n${sample}\nSo I suggest:\n${block}`,
      `${block}\n\nA reply is then:\n${sample}\nGood luck.`,
      `${block}\n${sample}`,
      `The old one:\n${fence(parent)}\nMine:\n${block}`,
      `It failed on\n${fence("ticket 3")}\nThat is fixed here.\n${block}\nAs in:\n${fence("hardware")}`,
    ];
    for (const reply of replies) assert.equal(read(reply), prompt, reply);
  }
  assert.equal(read(fence(bare)), bare);
  using folder = scratch();
  const torn = (request: any) =>
    request.messages.length === 3
      ? fence(prompt)
      : learner(() => `${fence("One.")}\nOr else:\n${fence("Two.")}`)(request);
  assert.equal(
    (await searched(folder.path, { prompt: parent }, torn, { optimizer: raceSearch({ iterations: 1 }) })).run.best
      .prompt,
    prompt,
  );
});

Deno.test("a French seed stays French", async () => {
  const prompt = "Indique l'équipe qui doit traiter ce ticket.";
  const obedient = (request: any) => {
    if (!isRewrite(request)) return learner()(request);
    const isAsked = request.messages.at(-1).content.includes("same language");
    return fence(isAsked ? `${shownPrompt(request) ?? ""}\nSuis les RULES.` : "Follow the RULES.");
  };
  for (
    const optimizer of [
      jointSearch({ iterations: 1 }),
      raceSearch({ iterations: 1, addRules: true }),
      flare({ iterations: 1 }),
    ]
  ) {
    using folder = scratch();
    const { run } = await searched(folder.path, { prompt }, obedient, { optimizer });
    assert.equal(run.best.prompt, `${prompt}\nSuis les RULES.`);
  }
  using a = scratch(), b = scratch();
  await assert.rejects(
    searched(a.path, { prompt }, forgetful, { optimizer: raceSearch() }),
    /It is in another language/,
  );
  const terse = await searched(b.path, { prompt: "Classify: café, tea" }, forgetful, {
    optimizer: raceSearch({ iterations: 1 }),
  });
  assert.equal(terse.run.best.score, 1, "one accent does not make English another language");
});

Deno.test("its demonstrations bring no English sentence with them", async () => {
  using folder = scratch();
  const prompt = "Indique l'équipe qui doit traiter ce ticket.", optimizer = jointSearch({ iterations: 1 });
  const { run } = await searched(folder.path, { prompt, demonstrations: "inline" }, learner(), { optimizer });
  const lines = run.candidates.slice(1).flatMap((one) => one.prompt.split("\n"));
  assert.deepEqual([...new Set(lines.filter((line) => line.split(" ").length > 2 && !line.includes("about kw")))], [
    prompt,
  ]);
});

Deno.test("a cap on words means something in Chinese", () => {
  const brief = { prompt: "请分类。", placeholders: [], maxWords: 20 };
  assert.match(objection("请仔细阅读工单内容".repeat(178), brief)!, /It has \d{3,} words, and the cap is 20/);
  assert.equal(objection("请仔细阅读工单内容，然后选择团队。", brief), undefined);
});

Deno.test("from a seed over the cap the search works toward it, and says if it did not get there", async () => {
  const lines = fileText("long_prompt.txt").split("\n").slice(0, 33), prompt = ["RULES apply.", ...lines].join("\n");
  const shorten = (keep: (lines: string[]) => string[]) =>
    learner((parent) => fence(keep(parent.split("\n")).join("\n")));
  const optimizer = jointSearch({ iterations: 3, maxWords: 300 });
  assert.ok(wordCount(prompt) > 570);
  using a = scratch(), b = scratch();
  const { run } = await searched(a.path, { prompt }, shorten((lines) => lines.slice(0, -8)), { optimizer });
  assert.deepEqual([run.best.words <= 300, run.best.score, run.caveats], [true, 1, []]);
  const stuck = await searched(b.path, { prompt }, shorten((lines) => lines.slice(1, 9)), { optimizer });
  assert.equal(stuck.run.best.id, 0);
  assert.match((await stuck.run.test()).notices!.join(), /has 5\d\d words, over the cap of 300/);
});
