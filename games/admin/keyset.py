"""Keyset pagination: with no COUNT and no OFFSET, a list is as quick at any size."""

import operator
from functools import reduce
from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.db import DataError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.admin.base import ReadOnlyAdmin
from games.models import Table


class KeysetChangeList(ChangeList):
    """Newest first. The page parameter is a cursor: the id that its rows come before."""

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return ["-id"]

    def get_results(self, request: HttpRequest) -> None:
        paged = PAGE_VAR in request.GET
        rows = self.queryset.filter(id__lt=self.page_num) if paged else self.queryset
        try:
            found = list(rows[: self.list_per_page + 1])
        except DataError as error:  # A filter's value that Python takes and Postgres does not.
            raise IncorrectLookupParameters from error
        self.result_list = page = found[: self.list_per_page]
        self.newest_link = paged and self.get_query_string()
        self.older_link = len(found) > len(page) and self.get_query_string({PAGE_VAR: page[-1].id})
        # To the rest of Django, this page is the whole list.
        self.result_count = self.full_result_count = len(page)
        self.can_show_all = self.multi_page = self.show_full_result_count = False
        self.show_admin_actions = bool(page)


class KeysetAdmin(ReadOnlyAdmin):
    change_list_template = "admin/keyset_list.html"
    list_per_page = 25  # Rendering the rows takes far longer than finding them.
    sortable_by = ()

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return KeysetChangeList


class UserOrTableSearchAdmin(KeysetAdmin):
    """Looks up the user or the table first, so that the list itself is read from an index."""

    search_help_text = _("A user's whole name, or a table's code.")

    def of_user(self, user: User) -> Q:
        raise NotImplementedError

    def at_table(self, table: Table) -> Q:
        raise NotImplementedError

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip().lower()):
            return queryset, False
        tables = Table.objects.filter(code=term).defer("state")
        found = [self.at_table(table) for table in tables]
        if user := User.called(term):
            found.append(self.of_user(user))
        if not found:
            return queryset.none(), False
        return queryset.filter(reduce(operator.or_, found)), len(found) > 1
