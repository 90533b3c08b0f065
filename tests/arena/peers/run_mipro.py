"""DSPy's MIPROv2 on one typed predictor, whose replies its JSON adapter holds to the task's labels or fields."""
import inspect
import json
import logging
import sys
from typing import Literal, Optional

import dspy
import litellm
from dspy.adapters import chat_adapter, json_adapter
from dspy.propose import dataset_summary_generator, grounded_proposer
from dspy.utils.exceptions import LMError

from arena import hand_in, post, settings, url

DAY = 24 * 60 * 60

contest = post("/contest")
task = contest["task"]


def language_model(role, **options):
    name = f"openai/{role}"
    litellm.register_model({name: {"litellm_provider": "openai", "mode": "chat", "supports_response_schema": True}})
    return dspy.LM(name, api_base=f"{url}/v1", api_key="none", cache=False, num_retries=0, timeout=DAY, **options)


def output_types():
    if "labels" in task:
        label = Literal[tuple(task["labels"])]
        return {"label_list": list[label]} if task.get("severalLabels") else {"label": label}
    properties = task["schema"]["properties"]
    if any(field != {"type": ["string", "null"]} for field in properties.values()):
        raise ValueError(f"Each field of the schema must be a string or null: received {properties}")
    return {name: Optional[str] for name in properties}


outputs = output_types()
fields = {name: (kind, dspy.OutputField()) for name, kind in outputs.items()}
signature = dspy.Signature({"text": (str, dspy.InputField()), **fields}, task["prompt"])


class Program(dspy.Module):
    def __init__(self):
        super().__init__()
        self.predict = dspy.Predict(signature)

    def forward(self, text):
        return self.predict(text=text)


def example(row):
    target = row["target"] if "schema" in task else dict.fromkeys(outputs, row["target"])
    return dspy.Example(text=row["text"], **target).with_inputs("text")


def reply_of(prediction):
    """A prediction as the text that the task's metric reads."""
    if "schema" in task:
        return json.dumps({name: prediction[name] for name in outputs})
    return ", ".join(prediction.label_list) if task.get("severalLabels") else prediction.label


# The ids stay out of the examples, where the proposer would read them.
ids = {row["text"]: row["id"] for row in contest["train"] + contest["calibration"]}


def metric(gold, prediction, trace=None):
    """With a trace, DSPy is asking whether the prediction may be a demonstration."""
    score = post("/score", id=ids[gold.text], reply=reply_of(prediction))["score"]
    return score if trace is None else score == 1


def answer(program, text):
    """DSPy asks again if it cannot read a reply, which was then cut off. The arena refuses, and the row is wrong."""
    try:
        return reply_of(program(text=text))
    except LMError as error:
        if "second try" not in str(error):
            raise
        return ""


class WithoutRefusals(logging.Filter):
    """Once the budget is spent, each new request is refused and scores 0. That is no fault to report."""

    def filter(self, record):
        return "allows no more requests" not in record.getMessage()


logging.getLogger("dspy").setLevel(logging.ERROR)
logging.getLogger("dspy.utils.parallelizer").addFilter(WithoutRefusals())
litellm.suppress_debug_info = True
dspy.configure(lm=language_model("task", temperature=0), adapter=dspy.JSONAdapter())
optimizer = dspy.MIPROv2(
    metric=metric,
    prompt_model=language_model("reflector", **settings["reflector"]),
    num_threads=1,
    max_errors=sys.maxsize,
    **settings["optimizer"],
)
best = optimizer.compile(
    Program(),
    trainset=[example(row) for row in contest["train"]],
    valset=[example(row) for row in contest["calibration"]],
    **settings["compile"],
)
worded = [grounded_proposer, dataset_summary_generator, chat_adapter, json_adapter]
hand_in(
    instruction=best.predict.signature.instructions,
    demonstrations=[ids[demo["text"]] for demo in best.predict.demos],
    replies=[answer(best, row["text"]) for row in post("/end-search")],
    templates=[inspect.getsource(module) for module in worded],
)
