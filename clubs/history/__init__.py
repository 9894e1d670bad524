"""What a club has played: plain queries that give typed values, for pages and the API alike."""
