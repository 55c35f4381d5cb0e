"""What we say to Agones, checked against its own API descriptions and schemas."""

import json
import pathlib
import re
import unittest
from typing import Any

import jsonschema
import yaml

import agones_test
import harness
import schemas
import sidecar_double


def read(name: str) -> str:
    return pathlib.Path(f"{harness.OUTSIDE_DATA}/agones/{name}").read_text()


def find_operation(method: str, path: str) -> tuple[Any, Any]:
    """The OpenAPI file that describes a request, and its operation."""
    documents = [json.loads(read(name)) for name in ("sdk.swagger.json", "beta.swagger.json")]
    [found] = [(document, item[method.lower()]) for document in documents
               for template, item in document["paths"].items()
               if method.lower() in item and re.fullmatch(re.sub("{.*}", r"\\w+", template), path)]
    return found


@unittest.skipUnless(harness.OUTSIDE_DATA, "the build was given no outside data")
class AgonesContract(unittest.TestCase):
    def test_every_request_and_reply_fits_the_openapi_files(self) -> None:
        said = agones_test.live_through_an_update(self) + agones_test.be_found_and_deleted(self)
        self.assertEqual({exchange.path for exchange in said},
                         {"/ready", "/health", "/allocate", "/shutdown", "/metadata/label",
                          "/watch/gameserver", "/v1beta1/counters/rooms"})
        for method, path, body, reply in said:
            with self.subTest(method=method, path=path):
                document, operation = find_operation(method, path)
                wanted = [parameter["schema"] for parameter in operation.get("parameters", [])
                          if parameter["in"] == "body"]
                # The counter's body is said to require a field that it does not have: itself.
                schema = wanted[0] | {"required": []} if wanted else {"type": "null"}
                schemas.validate(body, schema, document)
                schemas.validate(reply, operation["responses"]["200"]["schema"], document)

    def test_the_manifests_fit_the_resource_definitions(self) -> None:
        definitions = [each["spec"] for each in yaml.safe_load_all(read("crds.yaml")) if each]
        for name in ("fleet", "autoscaler"):
            manifest = sidecar_double.manifest(name)
            [schema] = [version["schema"]["openAPIV3Schema"]["properties"]["spec"]
                        for definition in definitions for version in definition["versions"]
                        if definition["names"]["kind"] == manifest["kind"]
                        and f"{definition['group']}/{version['name']}" == manifest["apiVersion"]]
            schemas.validate(manifest["spec"], schema)
            with self.assertRaises(jsonschema.ValidationError):
                schemas.validate(manifest["spec"] | {"misspelt": 1}, schema)


if __name__ == "__main__":
    harness.main()
