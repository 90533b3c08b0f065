import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { escape } from "./html.ts";

const PADDING = 8;

/** Faces of one width, so that a label takes the same room on any system. */
export const FONTS = "Helvetica, Arial, Liberation Sans, sans-serif";

/** A plot as an SVG that stands alone, with its own background and ink. */
export function toSvg(options: Plot.PlotOptions): string {
  const plot = Plot.plot({ ...options, document: parseHTML("<html></html>").document, figure: false });
  plot.querySelector("style")?.remove();
  plot.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  plot.setAttribute("color", "#1b1e23");
  plot.setAttribute("font-family", FONTS);
  plot.setAttribute("font-size", "12");
  // Plot sets its labels against the very edge, which shows on a dark page.
  const [width, height] = ["width", "height"].map((side) => Number(plot.getAttribute(side)) + 2 * PADDING);
  plot.setAttribute("viewBox", `${-PADDING} ${-PADDING} ${width} ${height}`);
  const background = `<rect x="-100%" y="-100%" width="300%" height="300%" fill="#fff"/>`;
  return xml(plot).replace(">", `>${background}`).replaceAll("var(--plot-background)", "#fff");
}

/** linkedom writes HTML, which is not always XML. */
function xml(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escape(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const written = [...attributes].map(({ name, value }) => ` ${name}="${escape(value)}"`).join("");
  return `<${localName}${written}>${[...childNodes].map(xml).join("")}</${localName}>`;
}
