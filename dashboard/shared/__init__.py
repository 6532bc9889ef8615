"""Widgets, text and components that several pages use."""
