"""Which of the vernacular names in a workspace are fit to be proposed to others."""
