"""Runs PyPI's gepa against the benchmark's server, with its default adapter, settings and reflection prompt.
With more than one of `proposals`, each iteration makes that many side by side.

It takes one JSON argument, and prints the calls, seconds and best prompt after the seed's scores and each iteration.
"""
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import gepa
from gepa.adapters.default_adapter.default_adapter import DefaultAdapter
from gepa.strategies.eval_policy import FullEvaluationPolicy
from gepa.strategies.proposal_sampling import IndependentSampling
from gepa.utils.stop_condition import MaxCandidateProposalsStopper

order = json.loads(sys.argv[1])
url, local, threads = urlsplit(order["url"]), threading.local(), ThreadPoolExecutor(order["threads"])
replies, points = [], []


def chat(model, messages):
    """A bare connection for each thread, kept alive, costs gepa far less than LiteLLM or the openai package would."""
    if not hasattr(local, "connection"):
        local.connection = HTTPConnection(url.netloc)
    body = json.dumps({"model": model, "messages": messages}).encode()
    local.connection.request("POST", f"{url.path}/chat/completions", body)
    reply = json.load(local.connection.getresponse())["choices"][0]["message"]["content"]
    replies.append(reply)
    return reply


class PooledAdapter(DefaultAdapter):
    """The default adapter asks a function for one reply at a time, so each example gets a thread."""

    def evaluate(self, batch, candidate, capture_traces=False):
        one = super().evaluate
        parts = list(threads.map(lambda example: one([example], candidate, capture_traces), batch))
        return gepa.EvaluationBatch(
            outputs=[part.outputs[0] for part in parts],
            scores=[part.scores[0] for part in parts],
            trajectories=[part.trajectories[0] for part in parts] if capture_traces else None,
        )

    def batch_evaluate(self, items):
        with ThreadPoolExecutor(len(items) or 1) as each:
            return list(each.map(lambda item: self.evaluate(item[1], item[0], True), items))


class Reflector:
    def __call__(self, text):
        return chat("reflector", [{"role": "user", "content": text}])

    def batch_complete(self, conversations):
        return list(threads.map(lambda messages: chat("reflector", messages), conversations))


class Observer:
    """The callback, and a logger that says nothing."""

    def on_iteration_start(self, event):
        if not points:
            self.on_iteration_end(event)

    def on_iteration_end(self, event):
        state = event["state"]
        best = state.program_candidates[FullEvaluationPolicy().get_best_program(state)]
        points.append({"calls": len(replies), "seconds": time.perf_counter() - since, "prompt": best["main"]})

    def log(self, message):
        pass


def examples(name):
    return [{"input": one["input"], "answer": one["target"], "additional_context": {}} for one in order["data"][name]]


observer, since = Observer(), time.perf_counter()
result = gepa.optimize(
    seed_candidate={"main": order["prompt"]},
    trainset=examples("train"),
    valset=examples("calibration"),
    adapter=PooledAdapter(lambda messages: chat("task", messages)),
    reflection_lm=Reflector(),
    sampling_strategy=IndependentSampling(order["proposals"]) if order["proposals"] > 1 else None,
    stop_callbacks=MaxCandidateProposalsStopper(order["iterations"]),
    seed=order["seed"],
    callbacks=[observer],
    logger=observer,
)
assert points[-1]["prompt"] == result.best_candidate["main"] and len(points) == order["iterations"] + 1
print(json.dumps(points))
