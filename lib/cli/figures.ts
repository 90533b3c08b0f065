import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadStudy } from "../mod.ts";
import { reflectorFigures } from "../views/reflector.ts";
import { command } from "./command.ts";
import { ROOT } from "./jupyter.ts";

const HELP = `Draws every figure of the papers and of the recorded studies, as SVG and as PNG. It needs no model.

deno task figures [--out FOLDER]

  --out FOLDER   by default, the project's outputs/figures`;

await command("figures", async () => {
  const options = { out: { type: "string" }, help: { type: "boolean", short: "h" } } as const;
  const { out = join(ROOT, "outputs", "figures"), help } = parseArgs({ args: Deno.args, options }).values;
  if (help) return console.log(HELP);
  const recorded = (name: string) => loadStudy(join(ROOT, "outputs", "recorded", name));
  const papers = {
    "reflector": await reflectorFigures(await recorded("reflector-evidence")),
  };
  for (const [paper, figures] of Object.entries(papers)) {
    for (const [name, figure] of Object.entries(figures)) {
      for (const kind of ["svg", "png"]) await figure.save(join(out, `${paper}-${name}.${kind}`));
      console.log("%s", join(out, `${paper}-${name}.svg`));
    }
  }
});
