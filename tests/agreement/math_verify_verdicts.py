"""Reads a JSON list of [gold, reply] pairs on standard input, and prints math-verify's verdicts as a JSON list."""

import json
import sys

from math_verify import parse, verify

# The default limits of five seconds could turn a busy machine into a verdict.
SECONDS = 60

print(json.dumps([
    verify(parse(gold, parsing_timeout=SECONDS), parse(reply, parsing_timeout=SECONDS), timeout_seconds=SECONDS)
    for gold, reply in json.load(sys.stdin)
]))
