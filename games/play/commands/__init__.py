"""Everything that can be asked of a table, by who asks it."""
