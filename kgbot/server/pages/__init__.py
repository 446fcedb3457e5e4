"""The pages, each rendered on the server from the current snapshot."""
