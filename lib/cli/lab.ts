import { command } from "./command.ts";
import { setUpJupyter, succeed } from "./jupyter.ts";

// Any arguments go to JupyterLab.
await command("lab", async () => {
  const { python, env } = await setUpJupyter();
  const landing = "--LabApp.default_url=/lab/tree/notebooks/01-step-through.ipynb";
  Deno.addSignalListener("SIGINT", () => {}); // JupyterLab hears Ctrl-C too, and asks before it stops.
  await succeed(python, ["-m", "jupyterlab", landing, ...Deno.uid() === 0 ? ["--allow-root"] : [], ...Deno.args], env);
});
