"""The OpenAPI description, where the library's reading of the views is not the whole truth."""

from flask import Flask
from flask_smorest import Api

from services.gateway import access, schemas
from services.gateway.errors import error_response
from shared.exposure import has_tokens
from shared.store import Json

_TOKEN = {"type": "http", "scheme": "bearer", "description": "Needed where the gateway has tokens."}
_TOO_LONG = {"description": "The address is too long. The HTTP server itself says so.", "content": {"text/html": {}}}
_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string"},
    "description": "A retry with the same key and request returns the first job.",
}


class DescribedApi(Api):  # type: ignore[misc]
    ERROR_SCHEMA = schemas.Error

    def __init__(self, app: Flask) -> None:
        super().__init__(app, spec_kwargs={"security": [{"token": []}, *([] if has_tokens() else [{}])]})
        self.spec.components.security_scheme("token", _TOKEN)

    def handle_http_exception(self, error: Exception) -> object:
        return error_response(error)

    def _complete(self, operation: Json) -> None:
        if operation["tags"][0] in access.OPEN:
            operation["security"] = []
        operation["responses"] |= {"414": _TOO_LONG}
        if "202" in operation["responses"]:
            operation.setdefault("parameters", []).append(_IDEMPOTENCY_KEY)
        content = operation.get("requestBody", {}).get("content", {})
        if form := content.get("multipart/form-data"):  # the library gives its other fields as OpenAPI 2 did
            operation["parameters"] = [one for one in operation["parameters"] if one["in"] != "formData"]
            self.spec.components.schema("UploadForm", schema=schemas.UploadForm)
            form["schema"] = {"$ref": "#/components/schemas/UploadForm"}
        if body := content.get("application/json"):
            schema = self.spec.components.schemas[body["schema"]["$ref"].rpartition("/")[2]]
            operation["requestBody"]["required"] = bool(schema.get("required"))
            for field in schema["properties"].values():
                field.get("items", {}).pop("default", None)  # a list's items have none, whatever their field says

    def complete(self) -> None:
        """Once every blueprint is registered."""
        for path in self.spec.to_dict()["paths"].values():
            for method in path.keys() - {"parameters"}:
                self._complete(path[method])
