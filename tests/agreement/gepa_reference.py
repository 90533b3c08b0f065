"""Runs PyPI's gepa on the scripted task of gepa_task.ts, and prints what it did as JSON.

python tests/agreement/gepa_reference.py [SEEDS] > tests/fixtures/gepa.json
"""
import json
import random
import re
import sys
import zlib
from importlib.metadata import version

import dspy
import gepa
from dspy.teleprompt.gepa.gepa import AUTO_RUN_SETTINGS
from gepa.gepa_utils import find_dominator_programs

TOPICS, TRAIN, CALIBRATION, BUDGET = 36, 50, 36, 900
CONDITIONS = [(1, True), (3, False), (3, True)]


def seed_prompts(nodes):
    return {f"n{n}": " ".join(f"t{t}" for t in range(TOPICS // 3) if t % nodes == n) for n in range(nodes)}


def is_right(prompts, item):
    topic = item % TOPICS
    return f"t{topic}" in prompts[f"n{topic % len(prompts)}"].split()


def reflect(message):
    prompt = re.search(r"```\n(.*?)\n```", message, re.S)[1]
    missed = re.findall(r"Missed (t\d+)", message)
    known, luck = prompt.split(), zlib.crc32(" ".join([prompt, *missed]).encode())
    if luck % 2 == 0:
        del known[luck // 2 % len(known)]
    return "```\n" + " ".join(dict.fromkeys(known + missed)) + "\n```"


class Task:
    """The adapter, which counts evaluations itself; the callback; and a logger that says nothing."""

    propose_new_texts = None

    def __init__(self):
        self.iterations, self.now = [], {"cost": 0}

    def evaluate(self, batch, candidate, capture_traces=False):
        self.now["cost"] += len(batch)
        scores = [float(is_right(candidate, item)) for item in batch]
        notes = ["Right." if score else f"Missed t{item % TOPICS}" for item, score in zip(batch, scores)]
        return gepa.EvaluationBatch(outputs=scores, scores=scores, trajectories=notes if capture_traces else None)

    def make_reflective_dataset(self, candidate, eval_batch, components_to_update):
        (self.now["node"],) = components_to_update
        return {self.now["node"]: [{"Feedback": note} for note in eval_batch.trajectories]}

    def on_iteration_start(self, event):
        self.now = {"cost": 0}
        self.iterations.append(self.now)

    def on_candidate_selected(self, event):
        self.now["parents"] = [event["candidate_idx"]]

    def on_merge_attempted(self, event):
        self.now.update(parents=list(event["parent_ids"]), merged=event["merged_candidate"])

    def on_candidate_accepted(self, event):
        self.now["accepted"] = event["new_candidate_idx"]

    def log(self, message):
        pass


def run(nodes, merge, seed):
    task = Task()
    result = gepa.optimize(
        seed_candidate=seed_prompts(nodes),
        trainset=list(range(CALIBRATION, CALIBRATION + TRAIN)),
        valset=list(range(CALIBRATION)),
        adapter=task,
        reflection_lm=reflect,
        use_merge=merge,
        max_metric_calls=BUDGET,
        seed=seed,
        callbacks=[task],
        logger=task,
    )
    score = result.val_aggregate_scores[result.best_idx]
    return {"score": score, "candidates": result.candidates, "iterations": task.iterations}


def survivors(rng):
    """Random scores for some candidates, and those that gepa would breed from."""
    width, levels = rng.randint(1, 12), rng.choice([[0, 1], [0, 0.25, 0.5, 1]])
    rows = [rng.choices(levels, k=width) for _ in range(rng.randint(1, 14))]
    fronts = {i: {c for c, score in enumerate(column) if score == max(column)} for i, column in enumerate(zip(*rows))}
    return {"rows": rows, "kept": sorted(find_dominator_programs(fronts, [sum(row) / width for row in rows]))}


def budget(name, nodes, calibration):
    optimizer = dspy.GEPA(metric=lambda *_: 0, auto=name, reflection_lm=reflect)
    evaluations = optimizer.auto_budget(nodes, AUTO_RUN_SETTINGS[name]["n"], calibration)
    return {"name": name, "nodes": nodes, "calibration": calibration, "evaluations": evaluations}


seeds, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 30, random.Random(0)
reference = {
    "versions": {name: version(name) for name in ["gepa", "dspy"]},
    "conditions": [
        {"nodes": nodes, "merge": merge, "runs": [run(nodes, merge, seed) for seed in range(seeds)]}
        for nodes, merge in CONDITIONS
    ],
    "survivors": [survivors(rng) for _ in range(200)],
    "budgets": [budget(name, n, v) for name in AUTO_RUN_SETTINGS for n in range(1, 6) for v in [1, 30, 150, 1000]],
}
print(json.dumps(reference, separators=(",", ":")))
