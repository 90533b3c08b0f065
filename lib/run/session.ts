import { ReplyCache } from "../models/cache.ts";
import type { Meter } from "../models/meter.ts";
import { type Progress, Session } from "../models/session.ts";
import type { Watch } from "./events.ts";

/** What a stretch of work is done under. */
export interface SessionTerms {
  meter: Meter;
  /** The file of the replies. Without one, they last only as long as the work. */
  cache?: string;
  /** With no file, they last as long as the process. */
  keepsReplies?: boolean;
  /** The calls to leave room for under each cap. */
  keptCalls?: number | (() => number);
  signal?: AbortSignal;
  /** It hears of the work, and is closed when the work ends. */
  watch: Watch;
}

/** The replies that outlast their work, though they have no file. */
let kept: ReplyCache | undefined;

/** Does some work on the meter's clock, with the cache open. The deadline, the signal or an interrupt abandons it. */
export async function inSession<T>(terms: SessionTerms, work: (session: Session) => Promise<T>): Promise<T> {
  const { meter, keptCalls = 0, signal, watch } = terms;
  const told = new Set<string>();
  const notify: Session["notify"] = (message, options) => {
    if (!told.has(message)) watch.hear({ kind: "notice", message, ...options });
    told.add(message);
  };
  const report = (progress: Progress) => watch.hear({ kind: "progress", ...progress });
  let cache: ReplyCache | undefined;
  try {
    cache = terms.keepsReplies && terms.cache === undefined ? kept ??= new ReplyCache() : new ReplyCache(terms.cache);
    return await meter.timed(keptCalls, (deadline) => {
      const interrupts = [signal, watch.signal];
      const session = new Session({ cache, meter, notify, report, signals: [deadline], interrupts });
      return work(session).finally(() => session.close());
    });
  } finally {
    if (cache !== kept) cache?.close();
    await watch.close();
  }
}
