import { digest } from "../../text/digest.ts";
import { type Adaptation, ADAPTATIONS, type Body } from "./adaptations.ts";
import type { Refusal } from "./refusal.ts";

/** Makes the changes to requests that one server has asked for. */
export class Adapter {
  /** Each, with the scopes in which it holds. */
  readonly #learnt = new Map<Adaptation, Set<string>>();

  /** The user's own fields are never changed. */
  constructor(private readonly extraBody?: object) {}

  /** A body as the server takes it. */
  adapted(body: Body): Body {
    const holds = (adaptation: Adaptation) => this.#learnt.get(adaptation)?.has(scopeOf(adaptation, body));
    const changed = ADAPTATIONS.filter(holds).reduce((so, { change }) => change(so) ?? so, body);
    return { ...changed, ...this.extraBody };
  }

  /** Takes up the first adaptation that a refusal asks for, and says whether a body would now be sent otherwise. */
  learn(refusal: Refusal, body: Body, sent: Body, tell: (notice: string) => void): boolean {
    const { status, message, param = "", codes } = refusal;
    const said = [param, ...codes, message].join(" ");
    const differs = (other: object) => digest({ ...other, ...this.extraBody }) !== digest(sent);
    const adaptation = ADAPTATIONS.find(({ when, anyStatus, change }) =>
      (anyStatus || status === 400 || status === 422) && when.every((words) => words.test(said)) &&
      differs(change(sent) ?? sent)
    );
    if (!adaptation) return false;
    const scopes = this.#learnt.get(adaptation) ?? new Set<string>();
    const isNew = scopes.size === 0;
    this.#learnt.set(adaptation, scopes.add(scopeOf(adaptation, body)));
    const notice = isNew && adaptation.notice?.(this.adapted(body));
    if (notice) tell(notice);
    return differs(this.adapted(body));
  }
}

function scopeOf({ scope }: Adaptation, body: Body): string {
  return scope ? digest(body[scope]) : "";
}
