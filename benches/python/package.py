"""Parsing or dumping, with the models of one module: `package.py FOLDER MODULE parse|dump`.

Reads `TOOL COUNT JSON`, does the work that many times, and prints the value or `null`.
"""

import gc
import importlib
import sys

from pydantic import ValidationError

folder, name, work = sys.argv[1:]
sys.path.insert(0, folder)
module = importlib.import_module(name)
MODELS = {
    b"web_search": getattr(module, "WebSearchArgs", None) or module.Search,
    b"update_tickets": module.Update,
}

gc.disable()
for line in sys.stdin.buffer:
    tool, count, json = line.split(b" ", 2)
    model = MODELS[tool]
    parses, dumps = (int(count), 1) if work == "parse" else (1, int(count))
    try:
        for _ in range(parses):
            value = model.model_validate_json(json)
        for _ in range(dumps):
            text = value.model_dump_json()
        print(text, flush=True)
    except ValidationError:
        print("null", flush=True)
