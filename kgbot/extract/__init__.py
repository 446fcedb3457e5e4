"""Facts beyond names: name pairs, people, places and traits."""
