"""Errors that Django answers before or after a route, such as a wrong method, are JSON too."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from api.errors import error

PREFIX = "/api/"


@dataclass
class JsonErrorsMiddleware:
    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        failed = response.status_code >= 400 and request.path.startswith(PREFIX)
        if failed and response["Content-Type"] != "application/json":
            status = HTTPStatus(response.status_code)
            response.content = error(status, status.name.lower(), status.description).content
            response["Content-Type"] = "application/json"
        return response
