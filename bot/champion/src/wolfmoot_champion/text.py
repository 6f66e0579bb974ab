"""Making other people's text safe to print or to put in a prompt."""

import html
import unicodedata


def one_line(text: str) -> str:
    """Drop line breaks, control characters and invisible ones."""
    return "".join(c for c in " ".join(text.split()) if c.isprintable())


def defuse(text: str) -> str:
    """Leave no way to open or close a tag, or to start a line."""
    # Normalising first turns full-width brackets into the plain ones that are then escaped.
    plain = one_line(unicodedata.normalize("NFKC", text))
    return html.escape(plain, quote=False).replace('"', "&quot;")
