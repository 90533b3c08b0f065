// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { copyFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readExamples } from "reflectory";
import { ROOT } from "../support/cli.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { completion, fence, serve } from "../support/scripted.ts";
import { sh } from "./project.ts";

const TICKETS = join(ROOT, "data/examples/tickets.csv");
const tickets = await readExamples(TICKETS, { input: "text", target: "team" });

/** It routes a ticket well once it has been shown examples. */
export function router({ messages: [system, ticket] }: any): string {
  if (system.role === "user") return fence("ADD: Be careful.");
  const team = system.content.length > 500 ? tickets.find(({ input }) => input === ticket.content)!.target : "Sales";
  return JSON.stringify({ team });
}

/** It looks up a part only once that tool's description says what it holds, which it learns from the calls. */
function agent({ messages, tools }: any): unknown {
  const last = messages.at(-1).content;
  if (!tools) {
    const isToldAll = /description of the tool parts[^]*tool: There is no such entry/.test(last);
    return fence(
      `${last.includes("one to three edits") ? "ADD: " : ""}${
        isToldAll ? "It has each price and warranty." : "Be brief."
      }`,
    );
  }
  const question = messages[1].content,
    field = ["carrier", "price", "warranty"].find((name) => question.includes(name));
  if (messages.at(-1).role === "tool") return last.startsWith("{") ? JSON.parse(last)[field ?? "arrives"] : "Sorry";
  const isPart = !/\d/.test(question) && tools[1].function.description.includes("price");
  const call = {
    name: isPart ? "parts" : "orders",
    arguments: JSON.stringify({ key: question.match(/\d+|\w+(?=\?)/)[0] }),
  };
  return completion(null, {
    index: 0,
    finish_reason: "tool_calls",
    message: { tool_calls: [{ id: "c", type: "function", function: call }] },
  });
}

/** Improves each application of examples/ under Node, and ships its result by copying one file. */
export async function checkApplications(t: Deno.TestContext, project: string): Promise<void> {
  const node = RUNTIMES.find(({ name }) => name === "Node");
  const { imports } = JSON.parse(readFileSync(join(ROOT, "deno.json"), "utf8"));
  const cases = [
    ["router", router, TICKETS, "route(ticket)", RegExp(`^${tickets[1].target}$`), tickets[1].input],
    [
      "agent",
      agent,
      "agent/questions.csv",
      "answer(ticket, openai.chat('m'))",
      /euros$/,
      "What is the price of a bell?",
    ],
  ] as const;
  for (const [name, script, file, call, answer, ticket] of cases) {
    await t.step({
      name: `the ${name} of examples/ is improved under Node, with ten more lines`,
      ignore: !node,
      async fn() {
        const packages = ["openai", "ai", "@ai-sdk/openai", "zod"].map((one) => imports[one].slice("npm:".length));
        await sh(project, ["npm", "install", "--prefer-offline", "--no-audit", "--ignore-scripts", ...packages]);
        cpSync(join(ROOT, "examples", name), join(project, name), { recursive: true });
        assert.ok(readFileSync(join(project, name, "optimize.ts"), "utf8").trim().split("\n").length <= 10);
        await using server = serve((body) => {
          const reply = script(body);
          return typeof reply === "string" ? completion(reply, { index: 0 }) : reply;
        });
        const run = (...args: string[]) =>
          sh(project, [...node!.command, "--experimental-strip-types", ...args], { OPENAI_BASE_URL: server.url });
        assert.match(await run(`${name}/optimize.ts`, file, "m"), /The gain is real/);

        copyFileSync(join(project, "runs", name, "prompts.json"), join(project, name, "prompts.json"));
        const imported = `import { openai } from "@ai-sdk/openai"; import * as app from "./${name}/app.ts";`;
        const said = await run(
          "--input-type=module",
          "-e",
          `${imported} const ticket = ${JSON.stringify(ticket)}; console.log(await app.${call})`,
        );
        assert.match(said, answer);
      },
    });
  }
}
