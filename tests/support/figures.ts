import assert from "node:assert/strict";
import type { Page } from "playwright-core";

/** Opens an SVG as a document, and checks that it is well formed, and that no label meets another or the edge. */
export async function assertLegible(page: Page, svg: string, name: string) {
  await page.goto(`data:image/svg+xml;base64,${new TextEncoder().encode(svg).toBase64()}`);
  const faults = await page.evaluate(() => {
    if (document.querySelector("parsererror, script")) return ["It is not plain, well-formed SVG"];
    const whole = document.documentElement.getBoundingClientRect();
    const labels = [...document.querySelectorAll("text")].filter((text) => text.textContent.trim())
      .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
    return labels.flatMap(({ text, box: a }, i) => [
      ...a.left < 0 || a.top < 0 || a.right > whole.right || a.bottom > whole.bottom ? [`${text} is cut off`] : [],
      // A line's box is a little taller than its letters.
      ...labels.slice(0, i)
        .filter(({ box: b }) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom)
        .map((other) => `${text} meets ${other.text}`),
    ]);
  });
  assert.deepEqual(faults, [], name);
}
