"""Checks values against the JSON schemas in OpenAPI files and Kubernetes definitions."""

from typing import Any

import jsonschema


def _closed(node: Any) -> Any:
    if isinstance(node, list):
        return [_closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {key: _closed(value) for key, value in node.items()}
    if "properties" in node and node.get("type") == "object":
        copy.setdefault("additionalProperties", False)
    return copy


def validate(value: Any, schema: Any, document: Any = None) -> None:
    """Also refuses a field that the schema does not name, which Kubernetes and the Agones sidecar
    would silently ignore. References are looked up in `document`."""
    named = {key: part for key, part in (document or {}).items()
             if key in ("components", "definitions")}
    jsonschema.Draft7Validator(_closed({"allOf": [schema]} | named)).validate(value)
