"""The one way out to Amazon. The SDK's own client has no time limit and would call any host."""

import warnings
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import requests
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model.services import ApiClient, ApiClientRequest, ApiClientResponse, ApiConfiguration
from cryptography import x509
from cryptography.utils import CryptographyDeprecationWarning

CERTIFICATE_HOST = "s3.amazonaws.com"
HOSTS = frozenset(
    {
        CERTIFICATE_HOST,
        "api.amazon.com",
        "api.amazonalexa.com",
        "api.eu.amazonalexa.com",
        "api.fe.amazonalexa.com",
    }
)
PATIENCE_SECONDS = 15
"""Longer than Alexa waits for us, so that a reminder that is set late is still recorded."""

SERIALIZER = DefaultSerializer()


def public_roots() -> list[x509.Certificate]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CryptographyDeprecationWarning)  # old roots with serial 0
        return x509.load_pem_x509_certificates(Path(certifi.where()).read_bytes())


class Amazon(ApiClient):
    """Its calls block, so they belong in a thread."""

    def __init__(
        self, roots: list[x509.Certificate], send: Callable[..., requests.Response]
    ) -> None:
        self.roots = roots
        self._send = send

    @classmethod
    def itself(cls) -> "Amazon":
        return cls(public_roots(), requests.request)

    def configuration(self, endpoint: str = "", token: str = "") -> ApiConfiguration:
        return ApiConfiguration(SERIALIZER, self, token, endpoint)

    def invoke(self, request: ApiClientRequest) -> ApiClientResponse:
        url = urlsplit(request.url or "")
        if url.scheme != "https" or url.netloc not in HOSTS:
            raise PermissionError("that is not one of Amazon's addresses")
        response = self._send(
            request.method,
            request.url,
            headers=dict(request.headers or ()),
            **{"data" if isinstance(request.body, str) else "json": request.body},
            timeout=PATIENCE_SECONDS,
            allow_redirects=False,
        )
        return ApiClientResponse([], response.text or "null", response.status_code)
