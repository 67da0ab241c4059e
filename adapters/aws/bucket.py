"""Evidence and backups in an S3 bucket that keeps versions."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from adapters.aws.clients import Aws, AwsFailure
from core import ids

_NOT_THERE = ("NoSuchKey", "404")


class Keeping(NamedTuple):
    with_kms: bool
    with_versions: bool


class Bucket:
    def __init__(self, name: str, kms_key: str | None) -> None:
        self.name = name
        self._s3 = Aws("s3")
        self._sealed = (
            {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": kms_key} if kms_key else {}
        )

    def put(self, key: str, content: bytes) -> Keeping:
        kept = self._s3.call("put_object", Bucket=self.name, Key=key, Body=content, **self._sealed)
        return Keeping(
            kept.get("ServerSideEncryption", "").startswith("aws:kms"),
            kept.get("VersionId", "null") != "null",
        )

    def get(self, key: str) -> bytes | None:
        try:
            with self._s3.client() as s3:
                return bytes(s3.get_object(Bucket=self.name, Key=key)["Body"].read())
        except AwsFailure as failure:
            if failure.code in _NOT_THERE:
                return None
            raise

    def upload(self, key: str, file: Path) -> None:
        self._s3.call(
            "upload_file", Filename=str(file), Bucket=self.name, Key=key, ExtraArgs={**self._sealed}
        )

    def download(self, key: str, file: Path) -> None:
        try:
            self._s3.call("download_file", Bucket=self.name, Key=key, Filename=str(file))
        except AwsFailure as failure:
            if failure.code in _NOT_THERE:
                raise FileNotFoundError(f"s3://{self.name}/{key} is not there") from None
            raise

    def keys(self, prefix: str) -> list[str]:
        pages = self._s3.pages("list_objects_v2", Bucket=self.name, Prefix=prefix)
        return [each["Key"] for page in pages for each in page.get("Contents", ())]

    def destroy(self, key: str) -> None:
        self._destroy(key, key.__eq__)

    def destroy_under(self, prefix: str) -> None:
        self._destroy(prefix, lambda key: True)

    def _destroy(self, prefix: str, is_meant: Callable[[str], bool]) -> None:
        """A plain delete only hides an object, so each version is deleted by its id."""
        # Listed first: the next page is asked for by a version that would be gone.
        for page in list(self._s3.pages("list_object_versions", Bucket=self.name, Prefix=prefix)):
            versions = [
                {"Key": each["Key"], "VersionId": each["VersionId"]}
                for each in (*page.get("Versions", ()), *page.get("DeleteMarkers", ()))
                if is_meant(each["Key"])
            ]
            if versions:
                wanted = {"Objects": versions, "Quiet": True}
                answer = self._s3.call("delete_objects", Bucket=self.name, Delete=wanted)
                if refused := answer.get("Errors"):  # these come with a 200
                    raise AwsFailure("s3", refused[0]["Code"])

    def is_public(self) -> bool:
        """Our objects have no public ACL, so only the bucket's policy can give them away."""
        try:
            status = self._s3.call("get_bucket_policy_status", Bucket=self.name)
        except AwsFailure:  # it has no policy, or will not say
            return False
        return bool(status.get("PolicyStatus", {}).get("IsPublic"))

    def try_out(self) -> Keeping:
        """Write, read and destroy a small object."""
        key = f"evidence/trial/{ids.new_secret()}"
        keeping = self.put(key, b"trial")
        try:
            self.get(key)
        finally:
            self.destroy(key)
        return keeping


class S3Vault:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket

    def put(self, shelf: str, sha256: str, content: bytes) -> None:
        self._bucket.put(f"evidence/{shelf}/{sha256}", content)

    def get(self, shelf: str, sha256: str) -> bytes | None:
        return self._bucket.get(f"evidence/{shelf}/{sha256}")

    def delete(self, shelf: str, sha256: str) -> None:
        self._bucket.destroy(f"evidence/{shelf}/{sha256}")

    def clear(self, shelf: str) -> None:
        self._bucket.destroy_under(f"evidence/{shelf}/")


class S3Depot:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket

    def __str__(self) -> str:
        return f"s3://{self._bucket.name}/backups"

    def put(self, name: str, file: Path) -> None:
        self._bucket.upload(f"backups/{name}", file)

    def exposure(self) -> str | None:
        return "the bucket is public. Block its public access" if self._bucket.is_public() else None

    def get(self, name: str, file: Path) -> None:
        self._bucket.download(f"backups/{name}", file)

    def names(self, folder: str) -> list[str]:
        return [key.removeprefix("backups/") for key in self._bucket.keys(f"backups/{folder}/")]

    def delete(self, name: str) -> None:
        self._bucket.destroy(f"backups/{name}")
