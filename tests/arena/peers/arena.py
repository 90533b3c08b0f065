"""What the peers' scripts share. Their arguments are the arena's address and their settings, as JSON."""
import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

url = sys.argv[1]
settings = json.loads(sys.argv[2])

# Standard output is for the entry alone, and not for progress bars.
entry_output = sys.stdout
sys.stdout = open(os.devnull, "w")


class Refused(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.budget_spent = status == 402
        self.too_long = status == 413


def post(route, **body):
    try:
        with urlopen(Request(url + route, json.dumps(body).encode())) as response:
            return json.load(response)
    except HTTPError as error:
        raise Refused(error.code, json.load(error)["error"]["message"]) from None


def hand_in(**entry):
    print(json.dumps(entry), file=entry_output, flush=True)
