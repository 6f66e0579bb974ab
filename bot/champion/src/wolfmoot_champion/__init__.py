"""A Werewolf agent for wolfmoot: one brain, behind a JSON API client and a push endpoint."""
