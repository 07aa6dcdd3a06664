"""The wording catalogue and the page templates."""
