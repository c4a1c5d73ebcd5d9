"""What the daemon does by itself."""
