"""An error as a client gets it."""

KEPT = 400  # characters at each end


def abridged(error: Exception) -> str:
    """It may quote the request, which can be megabytes long. The cause comes before that, and the advice after."""
    text = str(error)
    return text if len(text) <= 2 * KEPT else f"{text[:KEPT]}…{text[-KEPT:]}"
