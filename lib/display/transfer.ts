import type { Transfer } from "../models/download.ts";
import { CellOutput, inKernel } from "../output/kernel.ts";
import { type Bar, Terminal, transferBar } from "../output/terminal.ts";
import { type Html, html, line } from "../text/html.ts";

/** A bar in a notebook. */
export function barView({ label, share, detail }: Bar): Html {
  return line(html`<progress value="${share}" max="1"></progress>`, ` ${label}: ${detail}`);
}

/** Shows a download's progress, in a notebook or a terminal. */
export function transferProgress(): (transfer: Transfer) => void {
  const terminal = new Terminal();
  let output: CellOutput | undefined;
  return (transfer) => {
    const bar = transferBar(transfer);
    if (!inKernel()) return terminal.bar(bar);
    output ??= new CellOutput();
    if (bar.share < 1) output.update(() => ({ text: bar.label, html: barView(bar) }));
    else output.clear();
  };
}
