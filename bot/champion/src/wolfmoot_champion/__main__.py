"""`python -m wolfmoot_champion`."""

from .cli import main

main()
