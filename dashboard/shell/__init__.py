"""The frame around every page, and presentation mode."""
