import { deflateSync } from "node:zlib";
import { Html } from "../text/html.ts";
import type { PackedRun } from "./browser/data.ts";
import { BUNDLE } from "./bundle.ts";

/** A script that makes the element before it into an explorer. In base64, no text of the run can pass for markup. */
export function script(run: PackedRun): Html {
  const packed = deflateSync(JSON.stringify(run)).toString("base64");
  const start = `explorer.start(document.currentScript.previousElementSibling, "${packed}");`;
  // The function keeps the bundle's one name out of the page's globals.
  return new Html(`<script>(() => {${BUNDLE}${start}})();</script>`);
}
