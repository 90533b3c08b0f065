import type { Usage } from "./usage.ts";

/** A failed attempt that is worth another. */
export class Retry extends Error {
  constructor(
    /** What to throw if no attempt is left. */
    readonly failure: Error,
    readonly advice: {
      /** The server has too much to do: send less at once. */
      busy?: boolean;
      /** The account has reached its rate limit, which time alone will mend. */
      limited?: boolean;
      /** The server's own word on how long to wait. */
      waitMs?: number;
      /** The request may have been carried out, and so charged: for this usage, or else at its bound. */
      charged?: boolean | Usage;
      /** Another attempt would cost too much after all. */
      final?: boolean;
      /** The cause is unknown, and may be a bug, so two more attempts are enough. */
      doubtful?: boolean;
      /** The cause has been put right, so the attempt does not count as a failure. */
      mended?: boolean;
    } = {},
  ) {
    super(failure.message);
  }
}
