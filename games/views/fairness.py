from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.history.fairness import luck


def fairness(request: HttpRequest) -> HttpResponse:
    return render(request, "history/fairness.html", {"games": luck()})
