"""Training the models of the stage `uses`."""
