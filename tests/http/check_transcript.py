"""Holds replies that tests in other languages saw to openapi.yaml.

Each line of standard input is a JSON object with method, target, status, headers and body.
"""

import json
import sys

from harness import contract

exchanges = [json.loads(line) for line in sys.stdin]
assert exchanges, "the transcript is empty"
for exchange in exchanges:
    contract.check_reply(**exchange | {"body": exchange["body"].encode()})
