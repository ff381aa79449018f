"""What an S3 server's refusal means: whether to try again, and what the user can do."""

from typing import NamedTuple, Self

from gridmill.store.s3_client import Response

TEMPORARY_CODES = {"RequestTimeout", "OperationAborted", "IncompleteBody", "BadDigest", "SlowDown"}
RIGHTS = {
    "ListObjectsV2": "s3:ListBucket",
    "HeadObject": "s3:GetObject",
    "GetObject": "s3:GetObject",
    "CopyObject": "s3:GetObject and s3:PutObject",
    "DeleteObject": "s3:DeleteObject",
    "AbortMultipartUpload": "s3:AbortMultipartUpload",
}
TRY_LATER = "once it answers, the same command resumes, unless it has --overwrite"
TRUST_SERVER = "set AWS_CA_BUNDLE to a file with the certificate of the server's authority"
CHECK_SETTINGS = "check the location, the AWS_ variables and the AWS profile"
NEW_TOKEN = (
    "the session token has expired or is wrong; renew the AWS_ variables, and run the same command again"
)
OTHER_STORES = 'for a store other than AWS, see "Other stores" in docs/s3.md'
ADVICE = {
    "NoSuchBucket": "check the bucket's name and AWS_ENDPOINT_URL; gridmill does not create buckets",
    "ExpiredToken": NEW_TOKEN,
    "InvalidToken": NEW_TOKEN,
    "TokenRefreshRequired": NEW_TOKEN,
    "InvalidAccessKeyId": "check AWS_ACCESS_KEY_ID, and that AWS_ENDPOINT_URL is the store that issued it",
    "SignatureDoesNotMatch": f"check AWS_SECRET_ACCESS_KEY; {OTHER_STORES}",
    "RequestTimeTooSkewed": "set this machine's clock",
}


class Refusal(NamedTuple):
    operation: str
    status: int
    code: str
    """Only the status again if the answer has no body, as the answer to a HEAD never does."""
    message: str
    region: str | None
    """The bucket's region, if the server named it."""

    @classmethod
    def of(cls, operation: str, response: Response) -> Self:
        error, metadata = response.get("Error", {}), response["ResponseMetadata"]
        status = metadata["HTTPStatusCode"]
        region = metadata["HTTPHeaders"].get("x-amz-bucket-region") or error.get("Region")
        return cls(operation, status, error.get("Code") or str(status), error.get("Message") or "", region)

    def __str__(self) -> str:
        code = "" if self.code.isdecimal() else f" {self.code}"
        return f"{self.operation} got {self.status}{code}: {self.message}".removesuffix(": ")

    @property
    def is_temporary(self) -> bool:
        return self.status in (408, 429, 500) or self.status >= 502 or self.code in TEMPORARY_CODES

    @property
    def is_wrong_region(self) -> bool:
        return self.status in (301, 307) or (self.status == 400 and self.region is not None)

    def advice(self, has_keys: bool) -> str:
        if self.code in ADVICE:
            return ADVICE[self.code]
        if self.is_wrong_region and self.region:
            return f"the bucket is in the region {self.region}; set AWS_REGION to that, or unset it"
        if self.is_wrong_region:
            return "the bucket is in another region; correct AWS_REGION, or unset it"
        if self.status == 403:
            right = RIGHTS.get(self.operation, "s3:PutObject")
            remedy = "these keys need" if has_keys else "set the AWS_ keys, or use a profile or role that has"
            return f"{remedy} {right} here; docs/s3.md lists the rights"
        return f"check the AWS_ variables, and that a session token has not expired; {OTHER_STORES}"
