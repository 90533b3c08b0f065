import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dirname!, "..");

/** A page's Markdown, less its code blocks. */
function prose(file: string): string {
  const text = Deno.readTextFileSync(join(ROOT, file));
  const cells: { cell_type: string; source: string[] }[] = file.endsWith(".ipynb")
    ? JSON.parse(text).cells
    : [{ cell_type: "markdown", source: [text] }];
  return cells.filter(({ cell_type }) => cell_type === "markdown").map(({ source }) => [source].flat().join(""))
    .join("\n\n").replace(/^```[^]*?^```/gm, "");
}

/** As GitHub makes them from the headings. */
const anchors = (file: string) =>
  [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")
  );

Deno.test("every relative link of the README, the docs and the notebooks leads to a file, and to a heading of it", () => {
  const pages = globSync(["README.md", "docs/**/*.md", "data/*/README.md", "notebooks/*.ipynb"], { cwd: ROOT });
  const links = pages.flatMap((page) =>
    [...prose(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => [page, link])
  );
  assert.ok(links.length > 50);
  const broken = links.filter(([page, link]) => {
    const [path, anchor] = link.split("#"), file = path ? join(dirname(page), decodeURIComponent(path)) : page;
    return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchors(file).includes(anchor));
  });
  assert.deepEqual(broken, []);
});
