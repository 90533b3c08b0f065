// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { from } from "arquero";
import * as fc from "fast-check";
import { parseHTML } from "linkedom";
import { evaluate, exportRun, paretoSearch, readExamples, split } from "reflectory";
import { tableView } from "../../lib/display/tables.ts";
import { diffView } from "../../lib/output/diff.ts";
import { printable } from "../../lib/output/terminal.ts";
import { fence, isReflection, scratch, scripted, toy, toyExamples, toyRun, toyTask } from "../support/scripted.ts";

const shown = (value: any) => value[Symbol.for("Jupyter.display")]()["text/html"] as string;

Deno.test("every result displays itself, and text from users and models stays text", async () => {
  using folder = scratch();
  const markup = `"><script>alert(1)</script><marquee>`;
  const rows = toyExamples().map(({ id, input, target }) => ({ id: id + markup, input: input + markup, target }));
  const examples = await readExamples(rows, { id: "id", input: "input", target: "target" }), data = split(examples);
  const model = scripted((request) => toy(request).replace("unknown", markup).replace(/\n```$/, `${markup}\n\`\`\``), {
    name: markup,
  });
  const task = { ...toyTask, description: markup, prompt: toyTask.prompt + markup };
  const run = await toyRun(folder.path, { data, model, task });
  const pages = [
    run.estimate(),
    examples,
    data,
    await run.scoreSeed(),
    await run.step(),
    await run.propose(markup),
    await run.finish(),
  ].map(shown);
  pages.push(...[run.best, await run.test(), await evaluate({ task, examples, model })].map(shown));
  await exportRun(run);
  const explorer = /<script>\(\(\) => \{var explorer=.*?<\/script>/s;
  pages.push(Deno.readTextFileSync(`${folder.path}/report.html`).replace(explorer, ""));
  for (const page of pages) assert.doesNotMatch(page, /<script|<marquee|undefined|NaN|\[object/);
  const { document } = parseHTML(pages.at(-1)!);
  assert.ok(document.querySelector("p")!.textContent === markup);
  assert.ok(
    [...document.querySelectorAll("[src], [href]")].every((node) => node.getAttribute("src")?.startsWith("data:")),
  );
  assert.equal(printable("a\x1b[2Jb\n"), "a[2Jb\n");
});

Deno.test("a step shows its parent, evidence, exchange, diffs, failures and gate", async () => {
  using folder = scratch();
  const model = scripted((request, draw) => isReflection(request) && draw.endsWith("/1") ? fence("") : toy(request));
  const run = await toyRun(folder.path, { model, optimizer: paretoSearch({ children: 2 }) }),
    page = shown(await run.step());
  const order =
    /1 of 2 rewrites parsed.*Parent.*Batch.*Rewrite 1.*item \d.*reflector was sent.*\d words.*<ins.*Rewrite 2.*block was empty.*Gate.*accepted.*Calibration/s;
  assert.match(page, order);
  assert.match(shown(run), /2 asked for, 1 parsed, 1 accepted/);
});

Deno.test("a diff holds every word of both texts, on the right side", () => {
  const text = fc.array(fc.constantFrom("alphabetically ", "be ", "<c>", "\n", "d. "), { maxLength: 30 }).map((words) =>
    words.join("")
  );
  fc.assert(
    fc.property(text, text, text, (same, a, b) => {
      for (const [tag, expected] of [["ins", same + a], ["del", same + b]]) {
        const { document } = parseHTML(diffView(same + a, same + b).markup);
        document.querySelectorAll(tag).forEach((node) => node.remove());
        assert.equal(document.querySelector("div")!.textContent!.trim(), expected.trim());
      }
    }),
    { seed: 1 },
  );
});

Deno.test("a diff does not strike out a line that is kept, when hundreds of examples are added around it", () => {
  const kept = "Name the team for this ticket.";
  const examples = Array.from({ length: 200 }, (_, i) => `Input: my bike number ${i} is late\nOutput: Shipping`).join(
    "\n",
  );
  for (const after of [`${kept}\n${examples}`, `${examples}\n${kept}`, `${examples}\n${kept}\n${examples}`]) {
    const { document } = parseHTML(diffView(kept, after).markup);
    assert.equal(document.querySelectorAll("del").length, 0);
    assert.equal(document.querySelector("div")!.textContent, after);
  }
});

Deno.test("a table shows 64-bit integers, as a Parquet or Arrow file gives them", () => {
  assert.match(tableView(from([{ id: 2n ** 62n }])).html.markup, />4611686018427387904</);
});

Deno.test("a table shows a date as a date, with its time only if it has one", () => {
  const dates = from(["2024-09", "2024-09-02T10:30Z", "never"].map((text) => ({ at: new Date(text) })));
  assert.match(tableView(dates).html.markup, />2024-09-01<[^]*>2024-09-02T10:30:00.000Z<[^]*>–</);
});

Deno.test("a table with no rows says so", () => {
  assert.match(tableView(from([], ["id"])).html.markup, />id<[^]*No rows/);
  assert.doesNotMatch(tableView(from([{ id: 1 }])).html.markup, /No rows/);
});

Deno.test("a table's headings are words, and its numbers are rounded unless they were already", () => {
  const rows = from([{ calibrationGain: 100 / 3, micro_f1: 2 / 3, "GEPA (light)": 12.25, GPT: 1 }]);
  const { document } = parseHTML(tableView(rows).html.markup);
  assert.deepEqual([...document.querySelectorAll("th, td")].map((cell) => cell.textContent), [
    ...["calibration gain", "micro f1", "GEPA (light)", "GPT"],
    ...["33.3", "0.667", "12.25", "1"],
  ]);
});
