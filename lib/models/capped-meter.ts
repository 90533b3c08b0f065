import { type CallBound, CapReached, Meter, type Reservation } from "./meter.ts";

/** A run's meter, with a further cap on the requests of one stretch of work. Retries count, so a plan is not enough. */
export class CappedMeter extends Meter {
  #sent = 0;

  constructor(private readonly calls: number, ...meter: ConstructorParameters<typeof Meter>) {
    super(...meter);
  }

  override async reserve(bound: CallBound): Promise<Reservation> {
    if (++this.#sent > this.calls) throw new CapReached("calls", this.calls);
    const { settle, cancel } = await super.reserve(bound);
    return {
      settle,
      cancel: () => {
        this.#sent--;
        cancel();
      },
    };
  }
}
