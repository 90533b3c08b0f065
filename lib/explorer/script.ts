import { deflateSync } from "node:zlib";
import { badge, block, escape, Html, html, render, tints } from "../text/html.ts";
import { counted, percent } from "../text/numbers.ts";
import * as changes from "../text/changes.ts";
import * as app from "./browser/app.ts";
import * as curve from "./browser/curve.ts";
import * as data from "./browser/data.ts";
import * as detail from "./browser/detail.ts";
import * as diff from "./browser/diff.ts";
import * as edits from "./browser/edits.ts";
import * as examples from "./browser/examples.ts";
import * as folds from "./browser/folds.ts";
import * as grid from "./browser/grid.ts";
import * as gridControl from "./browser/grid-control.ts";
import * as input from "./browser/input.ts";
import * as marks from "./browser/marks.ts";
import * as page from "./browser/page.ts";
import * as tree from "./browser/tree.ts";
import * as wording from "./browser/wording.ts";

/**
 * The browser's program is the text of these functions and constants, set in one scope, so it needs no bundler and no
 * file. In return, a module of browser/ exports all that it declares, under names that no other uses, and imports only
 * what is listed here.
 */
const PARTS = [
  { badge, block, counted, escape, Html, html, percent, render, tints },
  changes,
  app,
  curve,
  data,
  detail,
  diff,
  edits,
  examples,
  folds,
  grid,
  gridControl,
  input,
  marks,
  page,
  tree,
  wording,
];

/** The browser's program, which defines `start`. */
export function program(): string {
  const source = (value: unknown) =>
    typeof value === "function" ? String(value).replace(/\n\s+/g, "\n") : JSON.stringify(value);
  return PARTS.flatMap(Object.entries).map(([name, value]) => `const ${name} = ${source(value)};`).join("\n");
}

/** A script that makes the element before it into an explorer. In base64, no text of the run can pass for markup. */
export function script(run: data.PackedRun): Html {
  const packed = deflateSync(JSON.stringify(run)).toString("base64");
  return new Html(
    `<script>{${program()}\nstart(document.currentScript.previousElementSibling, "${packed}");}</script>`,
  );
}
