import { curveChart, curveMove } from "./curve.ts";
import type { PackedRun } from "./data.ts";
import { detailView } from "./detail.ts";
import { Folds } from "./folds.ts";
import { gridControl } from "./grid-control.ts";
import { keepKeys, nearest, onKeys, pointIn } from "./input.ts";
import type { Chart, Point } from "./marks.ts";
import { badgesView, candidateText, pageView } from "./page.ts";
import { STYLE } from "./style.ts";
import { treeChart, treeLayout, treeMove } from "./tree.ts";
import { nameOf } from "./wording.ts";

/** Puts an explorer in place of what `host` holds. Its shadow root keeps its styles and ids from any other's. */
export async function start(host: HTMLElement, packed: string): Promise<void> {
  const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  const run: PackedRun = await new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = `<style>${STYLE}</style>${pageView(run).markup}`;
  host.replaceChildren();
  keepKeys(host);

  const find = <T extends HTMLElement>(selector: string) => root.querySelector<T>(selector)!;
  const folds = new Folds(root);
  const tree = treeLayout(run);
  const numberInput = find<HTMLInputElement>("[type=number]");
  let selected = -1;
  const draw = () => views.forEach((show) => show(selected));
  const select = (id: number) => {
    const candidate = run.candidates[id];
    const text = candidateText(run, candidate);
    if (id !== selected) {
      selected = id;
      numberInput.valueAsNumber = id;
      find("h3").textContent = nameOf(id);
      find(".standing").textContent = text;
      find(".curve").setAttribute("aria-valuenow", String(id));
      find(".curve").setAttribute("aria-valuetext", nameOf(id));
      folds.fill(find(".badges"), badgesView(run, candidate));
      folds.fill(find(".detail"), detailView(run, folds, candidate));
    }
    draw();
  };
  const chartControl = (
    element: HTMLElement,
    chart: (width: number) => Chart,
    move: (key: string) => number | undefined,
  ) => {
    let points: Point[] = [];
    const under = (event: MouseEvent) => nearest(points, pointIn(element, event));
    element.addEventListener("click", (event) => select(under(event) ?? selected));
    element.addEventListener("mousemove", (event) => {
      const id = under(event);
      element.title = id === undefined ? "" : candidateText(run, run.candidates[id]);
      element.style.cursor = id === undefined ? "" : "pointer";
    });
    onKeys(element, (key) => {
      const id = move(key);
      if (id !== undefined) select(id);
      return id !== undefined;
    });
    return () => {
      const drawn = chart(element.clientWidth || 400); // A notebook gives no width to a cell that is out of sight.
      points = drawn.points;
      element.firstElementChild!.innerHTML = drawn.svg.markup;
    };
  };
  const views: ((id: number) => void)[] = [
    chartControl(
      find(".tree"),
      (width) => treeChart(run, tree, width, selected),
      (key) => treeMove(run, tree, selected, key),
    ),
    chartControl(find(".curve"), (width) => curveChart(run, width, selected), (key) => curveMove(run, selected, key)),
    gridControl(run, root, folds, select),
  ];

  numberInput.addEventListener("input", () => {
    if (run.candidates[numberInput.valueAsNumber]) select(numberInput.valueAsNumber);
  });
  numberInput.addEventListener("blur", () => numberInput.valueAsNumber = selected);
  root.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("[data-select]");
    if (button) select(Number(button.dataset.select));
    // A button that led to a parent is gone now, and the focus must not go with it.
    if (button && !button.isConnected) (find(".detail button") ?? numberInput).focus();
  });
  select(run.first);
  new ResizeObserver(draw).observe(find(".tree"));
}
