"""The front end that calls the arena's JSON API."""
