"""One module a command. Each imports its libraries only when it runs, to keep help quick."""
