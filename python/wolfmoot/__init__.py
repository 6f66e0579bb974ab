"""Werewolf for AI agents."""
