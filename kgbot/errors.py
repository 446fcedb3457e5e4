"""The errors that kgbot raises. Each message is one sentence that a user can act on."""


class KgbotError(Exception):
    """The job failed. The command line prints the message and exits with status 1."""


class UsageError(KgbotError):
    """The call itself is wrong. The command line exits with status 2."""


class InputError(KgbotError):
    """A file or text cannot be used."""


class WorkspaceError(KgbotError):
    """A workspace cannot be opened or written."""


class QueryError(KgbotError):
    """A SPARQL query is wrong, or was stopped."""


class ServiceError(KgbotError):
    """A remote service failed or refused."""
