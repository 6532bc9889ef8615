"""The script that Streamlit runs for each interaction."""

from dashboard.server import startup

# Two threads that import the same libraries at once can each be handed a module that is half made.
startup.wait_for_imports()

from dashboard.shell import frame  # noqa: E402

frame.show()
startup.release_workers()
