"""What the descriptions of the routes, the messages and the web client say, a fact to a line."""

import re
import subprocess
from collections.abc import Iterator
from typing import Any

import yaml
from google.protobuf import descriptor_pb2

import harness


def resolved(node: Any, api: Any) -> Any:
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return api["components"][section][name] | node


def schema_facts(path: str, schema: Any, api: Any, is_request: bool) -> Iterator[str]:
    schema = resolved(schema, api)
    words = schema.get("enum", [schema["const"]] if "const" in schema else [])
    yield from (f"{path} may be {word}" for word in words)
    if not words:
        yield f"{path}: {schema.get('type', 'any')}"
    required = sorted(schema.get("required", []))
    if not is_request:
        yield from (f"{path}.{name} is always there" for name in required)
    elif "properties" in schema:
        # All on one line, since to require one thing more is a break and not an addition.
        yield f"{path} requires {', '.join(required) or 'nothing'}"
    for name, field in schema.get("properties", {}).items():
        yield from schema_facts(f"{path}.{name}", field, api, is_request)
    if "items" in schema:
        yield from schema_facts(path + "[]", schema["items"], api, is_request)


def body_facts(path: str, body: Any, api: Any, is_request: bool) -> Iterator[str]:
    for media_type, content in body.get("content", {}).items():
        schema = content.get("schema", {})
        name = schema.get("$ref", "").rpartition("/")[2]
        yield f"{path} is {media_type}" + (", an Error" if name == "Error" else "")
        if schema:
            yield from schema_facts(name if name == "Error" else f"{path} body", schema, api,
                                    is_request)


def route_facts(route: str, operation: Any, api: Any) -> Iterator[str]:
    yield from (f"{route} is on the {port} port" for port in operation["tags"])
    for way_in in operation.get("security") or [{}]:
        yield f"{route} admits {' with '.join(way_in) or 'anyone'}"
    parameters = operation.get("parameters", [])
    for parameter in parameters:
        yield from schema_facts(f"{route} {parameter['in']} {parameter['name']}",
                                parameter["schema"], api, is_request=True)
    request = operation.get("requestBody", {})
    required = sorted(parameter["name"] for parameter in parameters if parameter.get("required"))
    required += ["a body"] if request.get("required") else []
    yield f"{route} requires {', '.join(required) or 'nothing'}"
    yield from body_facts(f"{route} request", request, api, is_request=True)
    for status, response in operation["responses"].items():
        yield f"{route} {status}"
        yield from body_facts(f"{route} {status}", resolved(response, api), api, is_request=False)
        if int(status) >= 400:
            codes = re.findall(r"`([a-z_]+)`", response["description"])
            yield from (f"{route} {status} has code {code}" for code in codes)


def routes() -> Iterator[str]:
    api = yaml.safe_load((harness.ROOT / "docs/openapi.yaml").read_text())
    for path, item in api["paths"].items():
        for method in item.keys() - {"servers"}:
            yield from route_facts(f"{method.upper()} {path}", item[method], api)


def field_fact(message: Any, field: Any) -> str:
    kind = (field.type_name.removeprefix(".sidestep.v1.")
            or field.Type.Name(field.type).removeprefix("TYPE_").lower())
    if field.label == field.LABEL_REPEATED:
        is_unpacked = field.options.HasField("packed") and not field.options.packed
        kind = f"repeated {kind}" + (", unpacked" if is_unpacked else "")
    elif field.proto3_optional:
        kind = f"optional {kind}"
    elif field.HasField("oneof_index"):
        kind += f", in oneof {message.oneof_decl[field.oneof_index].name}"
    return f"{field.name} = {field.number}: {kind}"


def type_facts(scope: str, messages: Any, enums: Any) -> Iterator[str]:
    for enum in enums:
        yield from (f"{scope}.{enum.name}.{value.name} = {value.number}" for value in enum.value)
    for message in messages:
        name = f"{scope}.{message.name}"
        yield f"{name} is a {'map entry' if message.options.map_entry else 'message'}"
        yield from (f"{name}.{field_fact(message, field)}" for field in message.field)
        yield from type_facts(name, message.nested_type, message.enum_type)


def messages() -> Iterator[str]:
    folder = harness.ROOT / "protocol/proto"
    described = subprocess.check_output(
        ["protoc", "-I", folder, "--descriptor_set_out=/dev/stdout", *folder.glob("*.proto")])
    for file in descriptor_pb2.FileDescriptorSet.FromString(described).file:
        yield f"{file.name} has package {file.package}"
        # Generated modules are named after their files, so a type may not move to another.
        yield from type_facts(file.name.removesuffix(".proto"), file.message_type, file.enum_type)


def typescript() -> Iterator[str]:
    source = re.sub(r"(?s)/\*.*?\*/|//.*?\n", "",
                    (harness.ROOT / "client/web/src/index.ts").read_text())
    exports = re.findall(r"export (type )?{(.*?)}", source, re.DOTALL)
    assert len(exports) == len(re.findall(r"\bexport\b", source)), "export names only in braces"
    for only_types, names in exports:
        for words in filter(None, map(str.split, names.split(","))):
            yield f"{words[-1]} is exported"
            if not only_types and words[0] != "type":
                yield f"{words[-1]} is a value"
