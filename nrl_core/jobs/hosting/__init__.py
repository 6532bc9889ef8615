"""What keeps one visitor of a shared server from crowding out the others."""
