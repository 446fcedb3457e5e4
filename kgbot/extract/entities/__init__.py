"""The network that proposes names of people and places, for both stages."""
