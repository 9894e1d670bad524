"""Loading tables and saving their changes, with the SQL that every move needs."""
