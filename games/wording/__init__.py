"""Rules and labels in words, marked for translation."""
