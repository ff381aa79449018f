"""Single requests to an S3 server, through botocore.

pyarrow's S3 client will not do: it can neither abort an upload nor give a request an expiry.
"""
# mypy: disable-error-code="import-untyped"

import functools
import os
import re
import ssl
import threading
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import botocore.session
from botocore.auth import SIGV4_TIMESTAMP, S3SigV4QueryAuth
from botocore.config import Config
from botocore.exceptions import ClientError

from gridmill.base.errors import UsageError

CONNECT_SECONDS = 5.0
KEPT_CONNECTIONS = 128
# The environment variables for each setting. Without keys, each machine uses AWS's default lookup.
VARIABLES = {
    "endpoint": ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
    "region": ("AWS_REGION", "AWS_DEFAULT_REGION"),
    "access_key": ("AWS_ACCESS_KEY_ID",),
    "secret_key": ("AWS_SECRET_ACCESS_KEY",),
    "session_token": ("AWS_SESSION_TOKEN",),
}

Response = dict[str, Any]
_creating = threading.Lock()  # botocore's clients are thread-safe, but its sessions are not


class Settings(NamedTuple):
    endpoint: str = ""
    region: str = ""
    access_key: str = ""
    secret_key: str = ""
    session_token: str = ""

    def __repr__(self) -> str:
        return f"Settings({self.endpoint!r}, {self.region!r}, ...)"

    def redact(self, text: str) -> str:
        for secret in filter(None, (self.session_token, self.secret_key, self.access_key)):
            text = text.replace(secret, "***")
        return re.sub(r"\?\S*X-Amz-[^\s\"]*", "", text)  # a signed URL lets its reader repeat the request


class Expiry(NamedTuple):
    """When the server must stop accepting a request: so many seconds after a time on its own clock."""

    start: datetime
    seconds: int


def settings_in_environment() -> Settings:
    found = Settings(*(next(filter(None, map(os.environ.get, names)), "") for names in VARIABLES.values()))
    if bool(found.access_key) != bool(found.secret_key):
        raise UsageError("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither")
    if found.session_token and not found.access_key:
        raise UsageError(
            "AWS_SESSION_TOKEN is set without the keys that it belongs to\n"
            "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY too, or unset it to use an AWS profile or role"
        )
    if found.endpoint and "://" not in found.endpoint:
        return found._replace(endpoint=f"https://{found.endpoint}")
    return found


def send(settings: Settings, timeout: float, operation: str, **parameters: object) -> Response:
    """One attempt at an operation. A request without a body may have an `Expiry` among its parameters."""
    with _creating:
        client = _client(settings, timeout, os.getpid())  # a forked process needs connections of its own
    response: Response = getattr(client, operation)(**parameters)
    if "Body" in response:
        response["Body"] = response["Body"].read()
    return response


def server_time(response: Response) -> datetime:
    """When the server answered, rounded down to a second."""
    date = response["ResponseMetadata"]["HTTPHeaders"].get("date")
    return parsedate_to_datetime(date) if date else datetime.now(UTC)


@functools.lru_cache(maxsize=4)
def _session(settings: Settings) -> Any:
    session = botocore.session.Session()
    if settings.access_key:
        session.set_credentials(settings.access_key, settings.secret_key, settings.session_token or None)
    return session


@functools.lru_cache(maxsize=16)
def _client(settings: Settings, timeout: float, _process: int) -> Any:
    session = _session(settings)
    credentials = session.get_credentials()
    config = Config(
        signature_version="s3v4" if credentials else botocore.UNSIGNED,  # a public bucket needs no keys
        connect_timeout=min(timeout, CONNECT_SECONDS),
        read_timeout=timeout,
        max_pool_connections=KEPT_CONNECTIONS,
        retries={"total_max_attempts": 1},  # `Bucket` retries, so that it can check the lease each time
        # Google Cloud Storage and others reject AWS's chunked checksums. Uploads carry an MD5 instead.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    client = session.create_client(
        "s3",
        region_name=settings.region or session.get_config_variable("region") or "us-east-1",
        endpoint_url=settings.endpoint or None,
        verify=session.get_config_variable("ca_bundle") or ssl.get_default_verify_paths().cafile,
        config=config,
    )
    events = client.meta.events
    events.register("provide-client-params.s3", _take_expiry)
    events.register_first("choose-signer.s3", _skip_usual_signature)
    events.register_last("request-created.s3", functools.partial(_sign, credentials, client.meta.region_name))
    events.register("response-received.s3", _raise_refusal)
    return client


def _take_expiry(params: dict[str, Any], context: dict[str, Any], **_: object) -> None:
    context["expiry"] = params.pop("Expiry", None)


def _skip_usual_signature(context: dict[str, Any], **_: object) -> object:
    return botocore.UNSIGNED if context.get("expiry") else None


def _sign(credentials: Any, region: str, request: Any, **_: object) -> None:
    if credentials and (expiry := request.context.get("expiry")):
        region = request.context.get("signing", {}).get("region", region)
        _ExpiringSigner(credentials.get_frozen_credentials(), "s3", region, expiry.seconds).add_auth(request)


class _ExpiringSigner(S3SigV4QueryAuth):  # type: ignore[misc]
    """Signs a URL as of the server's time, since this machine's clock may be minutes off."""

    def _modify_request_before_signing(self, request: Any) -> None:
        request.context["timestamp"] = request.context["expiry"].start.strftime(SIGV4_TIMESTAMP)
        super()._modify_request_before_signing(request)


def _raise_refusal(parsed_response: Response | None, event_name: str, **_: object) -> None:
    """Raises before botocore can follow a redirect, which would be a retry that no lease has allowed."""
    if parsed_response and parsed_response["ResponseMetadata"]["HTTPStatusCode"] >= 300:
        raise ClientError(parsed_response, event_name.rpartition(".")[2])
