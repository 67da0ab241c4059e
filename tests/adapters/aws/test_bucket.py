import pytest

from adapters.aws.bucket import Bucket, S3Depot
from adapters.aws.clients import Aws, AwsFailure
from adapters.evidence.vaults import FolderVault
from core.errors import InputError
from core.evidence.vault import keep, shelf_of, unchanged
from doorstep.install import open_vault
from doorstep.settings.aws import AwsSettings
from tests.stand_ins.aws import LockedBucket


def picture(vault, owner, content=b"a parcel on the step"):
    return keep(vault, owner, "parcel.jpg", "image/jpeg", content)


def test_evidence_is_kept_under_the_key_and_not_on_this_machine(account, home):
    kept = picture(vault := open_vault("sqlite:///any"), "asha")
    (key,) = account.versions()
    stored = account.s3.head_object(Bucket=account.bucket, Key=key)
    assert (stored["ServerSideEncryption"], stored["SSEKMSKeyId"]) == ("aws:kms", account.key)
    assert unchanged(vault, kept) == b"a parcel on the step"
    assert not (home / "evidence").exists()
    account.s3.put_object(Bucket=account.bucket, Key=key, Body=b"an empty step")
    assert unchanged(vault, kept) is None


def test_a_file_whose_time_is_up_leaves_no_version_behind(account):
    vault = open_vault("sqlite:///any")
    old, _, other = picture(vault, "asha"), picture(vault, "asha"), picture(vault, "asha", b"new")
    for _ in range(2):
        vault.delete(old.shelf, old.sha256)
    assert account.versions() == [f"evidence/{other.shelf}/{other.sha256}"]
    assert vault.get(old.shelf, old.sha256) is None


def test_forgetting_someone_takes_every_version_of_theirs_and_nobody_elses(account, monkeypatch):
    pages = Aws.pages
    monkeypatch.setattr(Aws, "pages", lambda *call, **given: pages(*call, **given, MaxKeys=2))
    vault = open_vault("sqlite:///any")
    for content in (b"1", b"2", b"2", b"3", b"4"):
        hers = picture(vault, "asha", content)
    account.s3.delete_object(Bucket=account.bucket, Key=f"evidence/{hers.shelf}/{hers.sha256}")
    his = picture(vault, "ravi")
    vault.clear(shelf_of("asha"))
    assert account.versions() == [f"evidence/{his.shelf}/{his.sha256}"]


def test_a_version_that_s3_will_not_delete_fails_the_erasure(account, monkeypatch):
    with LockedBucket() as s3:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", s3.url)
        with pytest.raises(OSError, match="AccessDenied"):
            open_vault("sqlite:///any").clear("shelf")


def test_evidence_from_before_the_bucket_is_still_found_and_still_erased(account, home):
    kept, vault = picture(FolderVault(home / "evidence"), "asha"), open_vault("sqlite:///any")
    assert unchanged(vault, kept)
    vault.clear(kept.shelf)
    assert not list((home / "evidence").iterdir())


def test_a_bucket_that_is_not_there_is_not_taken_for_a_missing_file(tmp_path):
    bucket = Bucket("misspelt", None)
    (file := tmp_path / "file").write_bytes(b"1")
    for attempt in (lambda: bucket.get("a"), lambda: bucket.upload("a", file)):
        with pytest.raises(AwsFailure, match=r"^AWS s3 failed \(NoSuchBucket\)$"):
            attempt()


def test_a_backup_comes_back_and_ages_out_with_all_its_versions(account, tmp_path):
    depot, file, back = S3Depot(Bucket(account.bucket, account.key)), tmp_path / "a", tmp_path / "b"
    for name, content in (("days/1", b"draft"), ("days/1", b"first"), ("days/10", b"tenth")):
        file.write_bytes(content)
        depot.put(name, file)
    depot.get("days/1", back)
    assert back.read_bytes() == b"first"
    assert (depot.names("days"), depot.names("day")) == (["days/1", "days/10"], [])
    stored = account.s3.head_object(Bucket=account.bucket, Key="backups/days/1")
    assert stored["SSEKMSKeyId"] == account.key
    depot.delete("days/1")
    assert account.versions() == ["backups/days/10"]
    with pytest.raises(FileNotFoundError):
        depot.get("days/1", back)


def test_a_bucket_may_be_named_as_the_console_copies_it(monkeypatch):
    for written in ("town", " s3://town/", "arn:aws:s3:::town"):
        monkeypatch.setenv("DOORSTEP_AWS_BUCKET", written)
        assert AwsSettings.load().open_bucket().name == "town"
    monkeypatch.setenv("DOORSTEP_AWS_BUCKET", "s3://town/doorstep")
    with pytest.raises(InputError, match=r"DOORSTEP_AWS_BUCKET.*no folder"):
        AwsSettings.load()


def test_a_public_bucket_is_no_place_for_backups(account, monkeypatch):
    depot = S3Depot(Bucket(account.bucket, account.key))
    assert depot.exposure() is None
    answer = {"PolicyStatus": {"IsPublic": True}}  # the stand-in does not judge policies
    monkeypatch.setattr(Aws, "call", lambda *_, **__: answer)
    assert "public" in depot.exposure()
