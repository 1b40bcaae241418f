"""The package's exceptions. All but the message has a default, so that pickle can rebuild them."""

from collections.abc import Sequence

from ._diagnostics import Diagnostic, printable


class Error(Exception):
    """The base of the others. `diagnostics` holds what the compiler or the client reported."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(printable(message))
        self.diagnostics = list(diagnostics)


class CompileError(Error):
    """A compile failed. Its `outcome` is "error", "crash" or "limit"."""

    def __init__(
        self, message: str, diagnostics: Sequence[Diagnostic] = (), outcome: str = "error"
    ) -> None:
        super().__init__(message, diagnostics)
        self.outcome = outcome


class ServerError(Error):
    """No server took the job."""


class UsageError(Error):
    """An option or a setting is wrong, or the client is not installed."""


class LoadError(Error):
    """A file is not a library that mlird compiled for this machine."""


class CallError(Error):
    """A compiled model failed a call.

    `status` is "bad-argument", "check-failed", "out-of-memory" or "needs-reset". With
    `needs_reset`, the model's state is half changed, and it takes no call before a reset.
    """

    def __init__(self, message: str, status: str = "", needs_reset: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.needs_reset = needs_reset
