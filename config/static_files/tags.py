"""Tags for a page's head, which fetch what it needs in as few round trips as can be."""

import posixpath
import re
from functools import lru_cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from config.static_files.catalogue import Catalogue, catalogue

IMPORT = re.compile(r'^(?:import|export)\s(?:[^;"]*\sfrom\s)?"(\.[^"]+)";', re.MULTILINE)

register = template.Library()


@register.simple_tag
def stylesheets(*names: str) -> SafeString:
    """Sheets in `css/`, as one request: `{% stylesheets "felt" "table" %}`."""
    joined = "+".join(f"{name}.css" for name in names)
    return format_html('<link rel="stylesheet" href="{}{}">', static("css/"), joined)


@register.simple_tag
def module(name: str) -> SafeString:
    """A module, with all that it imports fetched at once and not level by level."""
    entry, *imported = (static(each) for each in _import_graph(catalogue(), name))
    preloads = format_html_join("", '<link rel="modulepreload" href="{}">', zip(imported))
    return format_html('<script type="module" src="{}"></script>{}', entry, preloads)


@lru_cache(maxsize=32)
def _import_graph(current: Catalogue, entry: str) -> list[str]:
    found = [entry]
    for name in found:
        for relative in IMPORT.findall(current.files[name].decode()):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in found:
                found.append(imported)
    return found
