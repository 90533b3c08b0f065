import type { Point } from "./marks.ts";

/** Hands plain keys to a handler, which says whether it used them. */
export function onKeys(element: HTMLElement, handle: (key: string) => boolean): void {
  element.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && handle(event.key)) event.preventDefault();
  });
}

/**
 * Keeps a notebook from acting on the keys that are pressed in the explorer: outside an editor, JupyterLab moves
 * between cells on an arrow, and cuts one on an X. Its shortcuts with Ctrl or ⌘ still work, and Escape returns to it.
 */
export function keepKeys(host: HTMLElement): void {
  const suppress = (on: boolean) => host.toggleAttribute("data-lm-suppress-shortcuts", on);
  suppress(true);
  host.addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey;
    suppress(isPlain);
    if (isPlain) event.stopPropagation();
    if (event.key === "Escape") host.closest<HTMLElement>(".jp-Cell")?.focus();
  });
}

export function pointIn(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** The point that is nearest, if any is within 24 pixels. */
export function nearest(points: readonly Point[], to: Point): number | undefined {
  const distances = points.map(({ x, y }) => Math.hypot(x - to.x, y - to.y));
  const least = Math.min(...distances);
  return least <= 24 ? distances.indexOf(least) : undefined;
}
