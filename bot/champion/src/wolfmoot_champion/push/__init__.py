"""The front end that waits to be called, for the `witch` ruleset."""
