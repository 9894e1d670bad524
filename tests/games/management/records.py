"""Running `replay` and `review` on files."""

from io import StringIO

from django.core.management import call_command


def run(*arguments):
    """The exit code, the lines of output and the errors."""
    out, errors, code = StringIO(), StringIO(), 0
    try:
        call_command(*map(str, arguments), stdout=out, stderr=errors)
    except SystemExit as exit:
        code = exit.code
    return code, out.getvalue().splitlines(), errors.getvalue()


def saved(folder, content):
    path = folder / "rounds.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
