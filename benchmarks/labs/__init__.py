"""How long a reader waits for a lab in the page."""
