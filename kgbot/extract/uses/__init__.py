"""The stage `uses`: what a text says that a plant is used for."""
