"""Prints a valid output for each tool of a set that has one: python outputs.py SET

The key is the tool's letters and digits in lower case, which its method has in every language.
"""

import json
import re
import sys
from pathlib import Path

outputs: dict[str, dict[str, str]] = {}
for line in Path(sys.argv[1], "calls.jsonl").read_bytes().splitlines():
    call = json.loads(line)
    if call["side"] == "output" and call["ok"]:
        key = re.sub("[^a-z0-9]", "", call["name"].lower())
        outputs.setdefault(key, {"name": call["name"], "json": call["value"]})
json.dump(outputs, sys.stdout)
