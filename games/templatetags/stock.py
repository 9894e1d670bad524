from django import template

from games.wording import stock

register = template.Library()
register.filter("translated", stock.translated)


@register.filter
def each_translated(names: list[str]) -> list[str]:
    return [stock.translated(name) for name in names]
