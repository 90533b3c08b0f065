import { type Content, type Html, html, render } from "../../text/html.ts";

/** Folds whose content is made only when they are opened, which keeps the page small. */
export class Folds {
  readonly #made = new Map<string, () => Content>();
  readonly #placed = new WeakMap<EventTarget, () => Content>();

  constructor(root: ShadowRoot) {
    root.addEventListener("toggle", ({ target }) => {
      const content = this.#placed.get(target!);
      if (!content) return;
      this.#placed.delete(target!);
      this.fill((target as Element).lastElementChild!, content());
    }, { capture: true });
  }

  /** A closed fold, for the next `fill`. */
  fold(summary: Content, content: () => Content): Html {
    const key = String(this.#made.size);
    this.#made.set(key, content);
    // deno-fmt-ignore
    return html`<details data-fold="${key}"><summary>${summary}</summary><div></div></details>`;
  }

  /** The first few items of a list. The rest come in folds, fifty at a time. */
  list<T>(items: readonly T[], view: (item: T) => Content, first: number): Content {
    const rest = items.slice(first);
    const more = first > 0 ? `${rest.length} more` : `Show ${rest.length}`;
    return [items.slice(0, first).map(view), rest.length > 0 && this.fold(more, () => this.list(rest, view, 50))];
  }

  /** Replaces what an element holds. */
  fill(element: Element, content: Content): void {
    element.innerHTML = render(content);
    for (const fold of element.querySelectorAll<HTMLElement>("[data-fold]")) {
      this.#placed.set(fold, this.#made.get(fold.dataset.fold!)!);
    }
    this.#made.clear();
  }
}
