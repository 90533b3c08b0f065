import { deflateSync } from "node:zlib";
import { TextPool } from "../../explorer/texts.ts";
import { type Content, Html, render } from "../../text/html.ts";

/** Text between two tags that is this long is stored apart. */
const LONG = /(?<=>)[^<]{2000,}/g;

/** It puts each text in its place when the fold around it opens. The texts are markup already, in which all is escaped. */
const FILL = `async (packed) => {
  const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  const { lines, texts } = await new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const fill = (within) => {
    for (const place of within.querySelectorAll("[data-text]")) {
      if (!place.closest("details:not([open])")) place.outerHTML = texts[place.dataset.text].map((i) => lines[i]).join("\\n");
    }
  };
  document.addEventListener("toggle", ({ target }) => fill(target), true);
  fill(document);
}`;

/** Keeps a page small by holding each line of its long texts once, however many steps quote it. */
export class LongTexts {
  readonly #pool = new TextPool();

  /** The same content, with a placeholder for each long text. */
  lifted(content: Content): Html {
    const placeholder = (text: string) => `<span data-text="${this.#pool.add(text)}">(This text needs scripts.)</span>`;
    return new Html(render(content).replace(LONG, placeholder));
  }

  /** What brings the texts back. It goes at the end of the page. */
  script(): Content {
    const { lines, texts } = this.#pool;
    if (texts.length === 1) return null;
    return new Html(
      `<script>(${FILL})("${deflateSync(JSON.stringify({ lines, texts })).toString("base64")}")</script>`,
    );
  }
}
