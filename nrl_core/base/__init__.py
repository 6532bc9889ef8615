"""The data types and small services that every other part builds on."""
