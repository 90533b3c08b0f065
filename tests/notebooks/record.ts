// Runs a notebook on the real model and saves its outputs in place: deno task record notebooks/01-step-through.ipynb
import { setUpJupyter, succeed } from "../../lib/cli/jupyter.ts";

const { python, env } = await setUpJupyter();
for (const notebook of Deno.args) await succeed(python, [`${import.meta.dirname}/execute.py`, notebook, notebook], env);
