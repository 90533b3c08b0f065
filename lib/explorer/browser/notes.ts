import type { Note } from "../../reflection/notes.ts";
import { type Content, html, topic } from "../../text/html.ts";

/** What the user has told the reflector, and from when. */
export function notesView(notes: readonly Note[] = []): Content {
  const items = notes.map(({ iteration, example, text }) =>
    html`<li>From iteration ${iteration + 1}${
      example !== undefined && `, on example ${example}`
    }: <bdi>${text}</bdi></li>`
  );
  return items.length > 0 && [topic("Notes to the reflector."), html`<ul style="margin:4px 0">${items}</ul>`];
}
