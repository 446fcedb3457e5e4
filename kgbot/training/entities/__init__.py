"""Training of the network for people and places."""
