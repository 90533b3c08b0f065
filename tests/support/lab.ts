// deno-lint-ignore-file no-explicit-any
import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { launch } from "./browser.ts";
import { ROOT } from "./cli.ts";
import { scratch } from "./scripted.ts";

/** Starts JupyterLab, and opens a notebook with this content in Chromium. It is untrusted until it has been run. */
export async function openLab(notebook: string, settings: Record<string, string> = {}, height = 7000) {
  await using stack = new AsyncDisposableStack();
  const home = stack.use(scratch()).path, file = `notebooks/copy-${crypto.randomUUID()}.ipynb`;
  Deno.writeTextFileSync(join(ROOT, file), notebook);
  stack.defer(() => Deno.removeSync(join(ROOT, file)));
  const { python, env } = await setUpJupyter();
  cpSync(join(env.JUPYTER_CONFIG_DIR, "labconfig"), join(home, "labconfig"), { recursive: true });
  const spare = Deno.listen({ hostname: "127.0.0.1", port: 0 }), { port } = spare.addr;
  spare.close();
  const flags = [
    `--port=${port}`,
    "--ip=127.0.0.1",
    "--no-browser",
    `--FileCheckpoints.checkpoint_dir=${home}`,
    "--allow-root",
    "--IdentityProvider.token=t",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  stack.use(new Deno.Command(python, {
    args: ["-m", "jupyterlab", ...flags],
    cwd: ROOT,
    env: { ...env, ...settings, JUPYTER_CONFIG_DIR: home, JUPYTER_DATA_DIR: home },
    stderr: "null",
  }).spawn());
  const browser = stack.adopt(await launch(), (browser) => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height } });
  page.setDefaultTimeout(90_000);
  const url = `http://127.0.0.1:${port}/lab/tree/${file}?token=t`;
  for (let tries = 0; !await page.goto(url).then(() => true, () => false) && tries < 240; tries++) await sleep(500);

  /** Starts one of JupyterLab's commands, without waiting for its end. */
  const command = (id: string, args = {}) =>
    page.evaluate(([id, args]) => void (globalThis as any).jupyterapp.commands.execute(id, args), [id, args]);
  const theme = async (name: string) => {
    await command("apputils:change-theme", { theme: `JupyterLab ${name}` });
    await page.locator(`body[data-jp-theme-name="JupyterLab ${name}"]`).waitFor({ state: "attached" });
    await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
  };
  const owned = stack.move();
  return { page, command, theme, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
