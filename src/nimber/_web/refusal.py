"""The error that ends a request."""

from http import HTTPStatus


class RefusalError(Exception):
    """A request gets this status and message in place of an answer."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status
