"""A program that calls the API with a token."""

from django.test import Client

from accounts import tokens


class Program:
    def __init__(self, user=None, token=None):
        self.token = token or (user and tokens.make(user, "A test"))
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, **fields):
        return self.client.post(f"/api/v1/{path}", fields, content_type="application/json")

    def read(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200, response.content
        return response.json()

    def make(self, path, **fields):
        response = self.post(path, **fields)
        assert response.status_code == 201, response.content
        return response.json()["code"]

    def every_page(self, path, **query):
        pages = [self.read(path, **query)]
        while pages[-1]["next"]:
            pages.append(self.client.get(pages[-1]["next"]).json())
        return [page["items"] for page in pages]


def error(response):
    assert response["Content-Type"].startswith("application/json")
    assert response.json()["message"]
    return response.status_code, response.json()["code"]
