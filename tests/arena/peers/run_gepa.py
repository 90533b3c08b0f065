"""PyPI's gepa, with its default adapter and reflection prompt, and the task's metric and feedback."""
import gepa
from gepa.adapters.default_adapter.default_adapter import DefaultAdapter, EvaluationResult
from gepa.strategies.instruction_proposal import InstructionProposalSignature

from arena import Refused, hand_in, post, settings

contest = post("/contest")
refusals = []


def complete(model, messages, **options):
    try:
        return post("/v1/chat/completions", model=model, messages=messages, **options)["choices"][0]
    except Refused as refusal:
        if not refusal.too_long:
            refusals.append(refusal)
        raise


def answer(messages):
    choice = complete("task", messages)
    return choice["message"]["content"] if choice["finish_reason"] == "stop" else ""


def reflect(text):
    return complete("reflector", [{"role": "user", "content": text}], **settings["reflector"])["message"]["content"]


def evaluate(row, reply):
    result = post("/score", id=row["id"], reply=reply)
    return EvaluationResult(result["score"], result.get("feedback", ""))


def rows(given):
    return [{**row, "input": row["message"]} for row in given]


class Faults:
    """gepa is told to outlive an exception, so that it returns its best when the budget ends. Any other must show."""

    def __init__(self):
        self.unexpected = []

    def on_error(self, event):
        if not isinstance(event["exception"], Refused):
            self.unexpected.append(event["exception"])

    def log(self, message):
        pass


faults = Faults()
result = gepa.optimize(
    seed_candidate={"instruction": contest["task"]["prompt"]},
    trainset=rows(contest["train"]),
    valset=rows(contest["calibration"]),
    adapter=DefaultAdapter(answer, evaluate),
    reflection_lm=reflect,
    stop_callbacks=lambda state: bool(refusals or faults.unexpected),
    # A prompt that gets every training row right is never rewritten, and its repeated calls are free.
    max_metric_calls=10 * contest["terms"]["calls"],
    raise_on_exception=False,
    callbacks=[faults],
    logger=faults,
    **settings["optimize"],
)
for fault in faults.unexpected + [refusal for refusal in refusals if not refusal.budget_spent]:
    raise fault

ungraded = DefaultAdapter(answer, lambda row, reply: EvaluationResult(0, ""))
answered = ungraded.evaluate(rows(post("/end-search")), result.best_candidate)
hand_in(
    instruction=result.best_candidate["instruction"],
    demonstrations=[],
    replies=[output["full_assistant_response"] for output in answered.outputs],
    templates=[InstructionProposalSignature.default_prompt_template],
)
