"""The JSON routes: a few lines each, over the actions, queries and forms that pages use."""
