import { checkOptions } from "../text/options.ts";

/** The words above a chart. */
export interface Caption {
  title?: string;
  /** Whose numbers these are. */
  source?: string;
}

/**
 * Refuses an option that is neither a caption's nor one of the chart's `others`. A paper, as `reflectorPaper()` gives
 * it, has a `source` beside its tables, and so serves as a caption too.
 */
export function checkCaption(owner: string, caption: Caption, others: readonly string[] = []): void {
  const isPaper = typeof caption?.source === "string" &&
    Object.values(caption).some((value) => typeof value?.columnNames === "function");
  if (!isPaper) checkOptions(owner, caption, ["title", "source", ...others]);
}
