import { displayAs } from "../output/kernel.ts";
import type { RunRecord } from "../run/record.ts";
import { html, type View } from "../text/html.ts";
import { checkOptions } from "../text/options.ts";
import { summary } from "./browser/wording.ts";
import { pack } from "./pack.ts";
import { script } from "./script.ts";
import { stillView } from "./still.ts";

/**
 * A run as it stands now, to explore: its lineage, its scores, and what each candidate changed, fixed and broke. It
 * opens at the best candidate, unless another is named. It displays itself, and its `html` works in any page.
 *
 * ```ts
 * import { explore, loadRun } from "reflectory";
 *
 * explore(await loadRun("outputs/recorded/flare-tickets"), { candidate: 1 });
 * ```
 */
export function explore(run: RunRecord, options: { candidate?: number } = {}): { readonly html: string } {
  checkOptions("explore()", options, ["candidate"]);
  const view = explorerView(run, options.candidate);
  return displayAs({ html: view.html.markup }, () => view);
}

/** A still picture, and a script that takes its place where scripts may run. */
export function explorerView(run: RunRecord, candidate?: number): View {
  if (typeof run?.settings !== "object") {
    throw new TypeError(
      "Cannot explore this: it is not a run. Pass what `await openRun()` or `await loadRun()` gives.",
    );
  }
  const data = pack(run, candidate);
  return { text: `${data.title}. ${summary(data)}`, html: html`<div>${stillView(data)}</div>${script(data)}` };
}
