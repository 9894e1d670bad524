import gzip
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles.finders import find
from django.template import Context, Template
from django.templatetags.static import static

from config.static_files import tags
from config.static_files.catalogue import Catalogue


def source(name):
    return Path(find(name)).read_bytes()


def test_a_file_of_this_version_is_compressed_and_kept_for_good(client):
    answer = client.get(static("js/site.js"), headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(answer.content) == source("js/site.js")
    assert answer["Content-Type"] == "text/javascript; charset=utf-8"
    assert "immutable" in answer["Cache-Control"]


@pytest.mark.parametrize("path", ["/static/js/site.js", "/static/0123456789/js/site.js"])
def test_a_file_asked_for_under_another_version_or_none_is_checked_each_time(client, path):
    answer = client.get(path)
    assert (answer.content, answer["Cache-Control"]) == (source("js/site.js"), "no-cache")
    assert client.get(path, headers={"If-None-Match": answer["ETag"]}).status_code == 304


def test_sheets_come_in_one_request_and_in_order(client):
    link = Template('{% stylesheets "controls" "base" %}').render(Context())
    answer = client.get(re.search('href="(.*)"', link)[1])
    assert answer.content == source("css/controls.css") + source("css/base.css")


@pytest.mark.parametrize(
    "name", ["css/", "css/base.css+none.css", "js/site.js+dom.js", "../urls.py", "css/+"]
)
def test_anything_else_is_not_found(client, name):
    assert client.get(f"/static/{name}").status_code == 404


def test_all_that_a_module_imports_is_preloaded_once(monkeypatch):
    files = {
        "js/a/main.js": b'import {\n  b,\n} from "../b.js";\nimport "./c.js";\n',
        "js/b.js": b'/** @import { T } from "./types.js" */\nexport { d } from "./d.js";\n',
        "js/a/c.js": b'import * as b from "../b.js";\nconst later = () => import("./e.js");\n',
        "js/d.js": b'export const d = "./f.js";\n',
    }
    monkeypatch.setattr(tags, "catalogue", lambda: Catalogue(files, ""))
    preloaded = re.findall(r'modulepreload" href="[^"]*/js/([^"]*)', tags.module("js/a/main.js"))
    assert preloaded == ["b.js", "a/c.js", "d.js"]


@pytest.mark.django_db
def test_a_page_is_compressed_and_a_stream_is_not(client, north):
    client.force_login(north)
    accepts = {"Accept-Encoding": "gzip"}
    assert b"How to play" in gzip.decompress(client.get("/rules/", headers=accepts).content)
    assert "Content-Encoding" not in client.get("/history.csv", headers=accepts)
