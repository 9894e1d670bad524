"""What players, the organiser and the site may ask of a tournament."""
