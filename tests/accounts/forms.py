"""Filling in the account forms."""

from tests.builders import PASSWORD


def sign_up(client, name, path="/accounts/signup/", **more):
    return client.post(
        path, {"username": name, "password1": PASSWORD, "password2": PASSWORD} | more
    )


def log_in(client, name, password=PASSWORD, **request):
    return client.post("/accounts/login/", {"login": name, "password": password}, **request)


def logged_in(client):
    return client.get("/accounts/").status_code == 200
