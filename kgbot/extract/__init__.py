"""Facts beyond names: name pairs, people, places, traits and uses."""
