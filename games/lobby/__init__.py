"""The lobby's lists of tables, for its page and for its socket."""
