import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadRewriting, loadRun, loadStudy } from "../mod.ts";
import { PROJECT } from "../models/project.ts";
import { afcFigures } from "../papers/answer-free/figures.ts";
import { flareFigures } from "../papers/flare/figures.ts";
import { gtbpFigures } from "../papers/gtbp/figures.ts";
import { reflectorFigures } from "../papers/reflector/figures.ts";
import { command } from "./command.ts";

const HELP = `Draws every figure of the papers and of the recorded studies, as SVG and as PNG. It needs no model.

deno task figures [--out FOLDER]

  --out FOLDER   by default, the project's outputs/figures`;

await command("figures", async (args) => {
  const options = { out: { type: "string" }, help: { type: "boolean", short: "h" } } as const;
  const { out = join(PROJECT, "outputs", "figures"), help } = parseArgs({ args, options }).values;
  if (help) return console.log(HELP);
  const recorded = (name: string) => join(PROJECT, "outputs", "recorded", name);
  const papers = {
    reflector: await reflectorFigures(await loadStudy(recorded("reflector-evidence"))),
    gtbp: await gtbpFigures(await loadStudy(recorded("target-propagation"))),
    flare: await flareFigures(await loadStudy(recorded("flare-sweep")), await loadRun(recorded("flare-tickets"))),
    afc: await afcFigures(await loadRewriting(recorded("answer-free-context"))),
  };
  for (const [paper, figures] of Object.entries(papers)) {
    for (const [name, figure] of Object.entries(figures)) {
      for (const kind of ["svg", "png"]) await figure.save(join(out, `${paper}-${name}.${kind}`));
      console.log("%s", join(out, `${paper}-${name}.svg`));
    }
  }
});
