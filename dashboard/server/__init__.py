"""Start-up, visitors, file transfers and the link to the workers."""
