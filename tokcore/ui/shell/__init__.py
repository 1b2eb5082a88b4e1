"""What surrounds every page: navigation, state, caches and sharing."""
