from tests.config.test_served import get


def test_a_static_file_is_served_without_blocking_the_event_loop(server):
    status, body = get(server, "/static/js/table/socket.js")
    assert (status, "TableSocket" in body) == (200, True)
    assert "synchronous iterators" not in server.output
