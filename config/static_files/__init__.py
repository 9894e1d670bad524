"""Static files, served from memory as they are installed, with nothing to collect or build."""
