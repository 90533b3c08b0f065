import { Buffer } from "node:buffer";
import { shortened } from "./cut.ts";

/** Markup that is safe to show. Only `html` makes it, so any other value is text. */
export class Html {
  constructor(readonly markup: string) {}
}

/** What may stand in markup. False, null and undefined are left out. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Markup in which every value is escaped, unless it is markup itself. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  // Line breaks in the source are only layout, and would show inside preformatted text.
  return new Html(parts.map((part, i) => part.replace(/\s*\n\s*/g, " ") + render(values[i])).join(""));
}

/** Content as markup. */
export function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join("");
  return content === false ? "" : escape(String(content ?? ""));
}

/** Text as it is written in HTML or XML. */
export function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

// An untrusted notebook keeps only inline styles with literal colours. These are translucent, to suit either theme.

/** Backgrounds. */
export const tints = { good: "rgba(46,160,67,0.22)", bad: "rgba(248,81,73,0.22)", plain: "rgba(128,128,128,0.12)" };

/** A whole view. The classes keep a notebook from reading dollar signs as mathematics. */
export function card(title: Content, ...body: Content[]): Html {
  // deno-fmt-ignore
  return html`<div class="mathjax_ignore tex2jax_ignore" style="max-width:860px;line-height:1.45;margin:4px 0 16px">
    <div style="font-size:1.15em;font-weight:bold;margin-bottom:4px">${title}</div>${body}</div>`;
}

/** A paragraph. */
export function line(...content: Content[]): Html {
  return html`<div style="margin:6px 0">${content}</div>`;
}

/** A paragraph that opens with its subject in bold. */
export function topic(name: string, ...content: Content[]): Html {
  return html`<div style="margin:12px 0 4px"><b>${name}</b> ${content}</div>`;
}

/** A word or two, marked as good, bad or neither. */
export function badge(text: string, tint: keyof typeof tints): Html {
  return html`<span style="background-color:${tints[tint]};padding:1px 6px;white-space:nowrap">${text}</span>`;
}

/** A user's or a model's words within a sentence, which keep their own direction. */
export function quotation(text: string): Html {
  return html`“<bdi>${text}</bdi>”`;
}

/** Text with its own line breaks. Each line runs in its own direction. */
export function block(content: Content): Html {
  const style = `white-space:pre-wrap;overflow-wrap:anywhere;font-family:monospace;padding:8px 10px;margin:4px 0`;
  return html`<div dir="auto" style="${style};unicode-bidi:plaintext;background-color:${tints.plain}">${content}</div>`;
}

/** Content that opens on a click. */
export function fold(summary: Content, ...body: Content[]): Html {
  // deno-fmt-ignore
  return html`<details style="margin:4px 0"><summary style="cursor:pointer">${summary}</summary>${body}</details>`;
}

/** A table, which scrolls if it is too wide. Long texts are shortened, and open on a click. */
export function table(head: readonly string[], rows: readonly (readonly Content[])[]): Html {
  const style = "text-align:left;vertical-align:top;padding:3px 10px;border-bottom:1px solid rgba(128,128,128,0.3)";
  const short = (cell: Content) => {
    if (typeof cell !== "string") return cell;
    if (cell.length > 240) return fold(html`<bdi>${shortened(cell, 120)}</bdi>`, block(cell));
    return /^[ -~]*$/.test(cell) ? cell : html`<bdi>${cell}</bdi>`;
  };
  const cells = (row: readonly Content[]) => row.map((cell) => html`<td style="${style}">${short(cell)}</td>`);
  // deno-fmt-ignore
  return html`<div style="overflow-x:auto"><table style="border-collapse:collapse;table-layout:auto;margin:6px 0;font-size:0.95em">
    <thead><tr>${head.map((name) => html`<th style="${style}">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody></table></div>`;
}

/** A picture, and perhaps a `narrow` one for a phone. As an image, an SVG survives in an untrusted notebook. */
export function picture(svg: string, description: string, narrow?: string): Html {
  const source = (svg: string) => `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  const image = html`<img alt="${description}" style="max-width:100%" src="${source(svg)}">`;
  if (narrow === undefined) return line(image);
  return line(html`<picture><source media="(max-width: 520px)" srcset="${source(narrow)}">${image}</picture>`);
}

/** Something to show, both ways. */
export interface View {
  html: Html;
  text: string;
  /** A picture that a notebook shows in place of the markup, since GitHub shows no picture inside that. */
  image?: { svg: string; png: Uint8Array; width: number };
}
