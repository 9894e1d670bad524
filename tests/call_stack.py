"""A pytest plugin that gives each test room on the interpreter's stack.

CPython keeps call frames in chunks of 16 KB. It asks the kernel for a new chunk whenever a call
passes the end of one, and gives it back on return. With pytest's frames below Django's, that is a
third of a request's time. A frame too big for a usual chunk gets a big one, which its calls share.
"""

from _pytest import runner


def pytest_runtest_protocol(item, nextitem):
    return runner.pytest_runtest_protocol(item, nextitem)


# 256 KB, in a chunk of 512.
pytest_runtest_protocol.__code__ = pytest_runtest_protocol.__code__.replace(co_stacksize=2**15)
