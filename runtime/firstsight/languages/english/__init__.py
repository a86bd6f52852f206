"""From a Scene to sentences."""
