"""Asks openapi-core what is wrong with a request."""

import json
import re
from dataclasses import asdict

from openapi_core import Config, OpenAPI
from openapi_core.contrib.werkzeug import WerkzeugOpenAPIRequest

OPERATORS = {"label": ".", "matrix": ";"}


def plain_path(path):
    """Writes a path as OpenAPI says to. Some documents have `:name`, or a `#fragment`."""
    return re.sub(r"(?<=/):(\w+)", r"{\1}", path.split("#")[0])


def path_values(path, request):
    """Returns the text of each parameter that is a whole segment of the path."""
    segments = zip(path.split("/"), request.path.split("/"), strict=True)
    return {found[1]: text for it, text in segments if (found := re.fullmatch(r"\{([^}]+)\}", it))}


def styled_values(parameters, values):
    """Returns label and matrix values under the keys that openapi-core wants, such as `;name*`."""
    return {
        OPERATORS[it["style"]] + it["name"] + ("*" if it.get("explode") else ""): values[it["name"]]
        for it in parameters
        if it.get("style") in OPERATORS
    }


class Validator:
    def __init__(self, document, url):
        self._document = document | {"servers": [{"url": url}]}
        formats = re.findall(r'"format": "([^"]+)"', json.dumps(document, default=str))
        self._config = Config(
            # Real documents break rules that have no bearing on requests.
            spec_validator_cls=None,
            # Formats are checked, and their values then stay as they are in the arguments.
            extra_format_unmarshallers=dict.fromkeys(formats, lambda value: value),
        )

    def _read(self, method, path, request):
        """Hides the other operations from openapi-core, so that a request cannot pass as theirs."""
        item, template = self._document["paths"][path], plain_path(path)
        operation = {key: value for key, value in item[method].items() if key != "servers"}
        paths = {template: {"parameters": item.get("parameters", []), method: operation}}
        api = OpenAPI.from_dict(self._document | {"paths": paths}, self._config)
        wrapped = WerkzeugOpenAPIRequest(request)
        values = path_values(template, request)
        wrapped.parameters.path = styled_values(operation.get("parameters", []), values)
        return api.unmarshal_request(wrapped)

    def problems(self, method, path, request, arguments):
        """Returns what breaks the document, or else each argument that did not arrive as it was."""
        try:
            read = self._read(method, path, request)
        except Exception as error:  # noqa: BLE001
            return [f"openapi-core raises {error!r:.200}"]
        if read.errors:
            return [str(error.__cause__ or error) for error in read.errors]

        arrived = [pair for place in asdict(read.parameters).values() for pair in place.items()]
        arrived += path_values(plain_path(path), request).items()
        if request.is_json and request.data:
            body = json.loads(request.data)
            arrived += [("body", body), *(body.items() if isinstance(body, dict) else ())]
        elif request.data:
            # In a form or an upload, a value is no longer the JSON that the caller gave.
            return []
        return [
            f"{pair} is not among {arrived}" for pair in arguments.items() if pair not in arrived
        ]
