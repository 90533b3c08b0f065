import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { printable } from "../output/terminal.ts";
import { escape, type Html, picture } from "../text/html.ts";

/** Faces of one width, so that a label takes the same room on any system. */
export const FONTS = "Helvetica, Arial, Liberation Sans, sans-serif";

const PADDING = 8;

function drawn(options: Plot.PlotOptions): Element {
  const plot = Plot.plot({ ...options, document: parseHTML("<html></html>").document, figure: false });
  plot.querySelector("style")?.remove();
  plot.setAttribute("color", "#1b1e23");
  plot.setAttribute("font-family", FONTS);
  plot.setAttribute("font-size", "12");
  return plot;
}

/** A plot as an SVG that stands alone, with its own background and ink. */
export function toSvg(options: Plot.PlotOptions): string {
  const plot = drawn(options);
  plot.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  // Plot sets its labels against the very edge, which shows on a dark page.
  const [width, height] = ["width", "height"].map((side) => Number(plot.getAttribute(side)) + 2 * PADDING);
  plot.setAttribute("viewBox", `${-PADDING} ${-PADDING} ${width} ${height}`);
  return xml(plot).replace(">", `><rect x="-100%" y="-100%" width="300%" height="300%" fill="#fff"/>`);
}

/** A plot for a page, drawn once for a wide one and once for a phone, where it would shrink past reading. */
export function fitted(options: Plot.PlotOptions, description: string): Html {
  const [wide, narrow] = [640, 330].map((width) => toSvg({ ...options, width }));
  return picture(wide, description, narrow);
}

/** A plot as part of a larger SVG. */
export function toPanel(options: Plot.PlotOptions, x: number, y: number): string {
  const plot = drawn(options);
  for (const [name, value] of Object.entries({ x, y, overflow: "visible" })) plot.setAttribute(name, String(value));
  return xml(plot);
}

/** Text as XML, which has no way to write most control characters. */
export function xmlText(text: string): string {
  return escape(printable(text));
}

/** linkedom writes HTML, which is not always XML. */
function xml(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return xmlText(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const written = [...attributes].map(({ name, value }) =>
    ` ${name}="${xmlText(value.replace("var(--plot-background)", "#fff"))}"`
  ).join("");
  return `<${localName}${written}>${[...childNodes].map(xml).join("")}</${localName}>`;
}
