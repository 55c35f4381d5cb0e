"""Checks values against the JSON schemas in OpenAPI files and Kubernetes definitions."""

import jsonschema


def _closed(node):
    if isinstance(node, list):
        return [_closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {key: _closed(value) for key, value in node.items()}
    if "properties" in node and node.get("type") == "object":
        copy.setdefault("additionalProperties", False)
    return copy


def validate(value, schema, document=None):
    """Also refuses a field that the schema does not name, which Kubernetes and the Agones sidecar
    would silently ignore. References are looked up in `document`."""
    named = {key: document[key] for key in ("components", "definitions") if key in (document or {})}
    jsonschema.Draft7Validator(_closed({"allOf": [schema]} | named)).validate(value)
