"""From bytes to checked arguments, with pydantic.

Reads `TOOL COUNT JSON`, parses the JSON that many times, and prints the value or `null`.
"""

import gc
import sys

from models import Search, Update
from pydantic import ValidationError

# Calling the validator spares `model_validate_json`'s own overhead.
VALIDATORS = {
    b"web_search": Search.__pydantic_validator__.validate_json,
    b"update_tickets": Update.__pydantic_validator__.validate_json,
}

gc.disable()
for line in sys.stdin.buffer:
    tool, count, json = line.split(b" ", 2)
    validate = VALIDATORS[tool]
    try:
        for _ in range(int(count)):
            value = validate(json)
        print(value.model_dump_json(), flush=True)
    except ValidationError:
        print("null", flush=True)
