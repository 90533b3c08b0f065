"""Reads cases as JSON, and prints what bm25s, SciPy and scikit-learn make of them."""

import json
import re
import string
import sys
import unicodedata
from collections import Counter

import bm25s
from scipy.stats import rankdata, wasserstein_distance
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer


def words(text):
    folded = unicodedata.normalize("NFC", text).lower()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def bm25(corpus, queries):
    index = bm25s.BM25(k1=1.2, b=0.75, method="lucene", dtype="float64")
    index.index([words(text) for text in corpus], show_progress=False)
    for query in queries:
        # Lucene leaves out the constant factor k1 + 1.
        scores = (index.get_scores(words(query["text"])) * 2.2).tolist()
        ranked = lambda texts: [[i, scores[i]] for i in sorted(texts, key=lambda i: (-round(scores[i], 9), i))]
        yield {"own": ranked(query["own"]), "best": ranked(range(len(corpus)))[:10]}


def distance(given, shares, ordinal):
    p, q, at = zip(*(option for option in zip(given, shares, ordinal) if option[2] >= 0))
    same_order = (rankdata(given) == rankdata(shares)).all()
    return [wasserstein_distance(at, at, p, q) / (max(at) - min(at)), int(same_order)]


def micro_f1(given, wanted):
    # Two spare labels keep scikit-learn from taking a narrow matrix for a binary problem.
    encoder = MultiLabelBinarizer().fit([*given, *wanted, ["spare 1", "spare 2"]])
    return f1_score(encoder.transform(wanted), encoder.transform(given), average="micro", zero_division=1)


def occurrences(text):
    """Each repeat of a word is a label of its own, so that F1 over labels is F1 over bags of words."""
    bare = "".join(c for c in text.lower() if c not in string.punctuation)
    counts = Counter(re.sub(r"\b(an?|the)\b", " ", bare).split())
    return [f"{word}/{i}" for word, count in counts.items() for i in range(count)]


cases = json.load(sys.stdin.buffer)
json.dump({
    "bm25": list(bm25(cases["corpus"], cases["queries"])),
    "distances": [distance(**case) for case in cases["distributions"]],
    "f1": [micro_f1([occurrences(reply)], [occurrences(answer)]) for reply, answer in cases["answers"]],
    "microF1": [micro_f1(*zip(*batch)) for batch in cases["labels"]],
}, sys.stdout)
