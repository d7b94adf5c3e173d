import hashlib
import os
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

from arena.model import InputError, MachineError
from arena.submission import Bundle, limits, read_submission
from arena.submission.bundle import pack, unpack
from tests.submission.samples import files_of, folder, tarred, zipped

BOT = {"bot.py": b"print(1)\n", "data/öffnung buch.txt": b"e4d4\r\n"}


def wrapped(files, top="oak/"):
    return {top + name: content for name, content in reversed(files.items())}


def test_the_same_files_have_one_digest_however_they_arrive(tmp_path):
    other = folder(tmp_path / "other", BOT)
    os.utime(other / "bot.py", (1, 1))
    (other / "bot.py").chmod(0o700)
    decomposed = {name.replace("ö", "o\u0308"): content for name, content in BOT.items()}
    paths = [
        folder(tmp_path / "oak", BOT),
        other,
        zipped(tmp_path / "flat.zip", BOT),
        zipped(tmp_path / "mac.ZIP", wrapped(decomposed) | {"__MACOSX/oak/._bot.py": b"\0"}),
        zipped(tmp_path / "windows.zip", {k.replace("/", "\\"): v for k, v in BOT.items()}),
        tarred(tmp_path / "a.tar", wrapped(BOT, "./"), ""),
        tarred(tmp_path / "a.tgz", wrapped(BOT) | {"._oak": b"\0"}),
        tarred(tmp_path / "a.tar.bz2", wrapped(BOT, "bots/oak/"), "bz2"),
        tarred(tmp_path / "a.tar.xz", BOT, "xz"),
    ]
    assert {read_submission(path).bundle.digest for path in paths} == {pack(BOT).digest}


def test_format_one_stays_readable():
    content = b"\0\x06\0\0\0\x02bot.pyhi"
    digest = hashlib.sha256(content).hexdigest()
    assert pack({"bot.py": b"hi"}).digest == digest
    assert unpack(Bundle(digest, b"arena-bundle 1\n" + zlib.compress(content, 0))) == {
        "bot.py": b"hi"
    }


def test_a_byte_moved_from_name_to_content_changes_the_digest():
    assert pack({"ab": b"c"}).digest != pack({"a": b"bc"}).digest


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pack(BOT).data[:30], "damaged"),
        (pack({"other.py": b""}).data, "damaged"),
        (b"", "damaged"),
        (b"arena-bundle 2\n", "upgrade"),
    ],
)
def test_a_damaged_or_newer_bundle_is_the_machines_fault(data, words):
    with pytest.raises(MachineError, match=words):
        unpack(Bundle(pack(BOT).digest, data))


def test_a_bundle_cannot_name_a_path_outside_its_folder():
    with pytest.raises(MachineError):
        unpack(pack({"../x": b""}))


@pytest.mark.parametrize("container", [folder, zipped, tarred])
def test_clutter_homes_and_reports_are_left_out_and_named(tmp_path, container):
    kept = BOT | {".gitignore": b"data\n", "build/net.bin": b"1", "Cargo.toml": b"", "a.c": b""}
    unwanted = [
        *(".git/HEAD", "env/pyvenv.cfg", "env/lib/x.py", "old/runs/arena.sqlite3", "old/runs/x"),
        *("site/.arena-report", "site/index.html", "node_modules/x/y.js", "target/x", "a.o"),
    ]
    path = container(tmp_path / "oak.zip", kept | dict.fromkeys(unwanted, b""))
    submission = read_submission(path)
    assert unpack(submission.bundle) == kept
    assert submission.left_out == (
        *(".git/", "a.o", "env/", "node_modules/", "old/runs/", "site/", "target/"),
    )


def test_a_named_home_is_left_out_before_it_has_a_database(tmp_path):
    folder(tmp_path, BOT | {"arena-data/builds/x": b""})
    assert files_of(tmp_path, homes=[tmp_path / "arena-data"]) == BOT


@pytest.mark.parametrize("container", [folder, zipped])
def test_a_home_is_not_a_bot(tmp_path, container):
    with pytest.raises(InputError, match="home"):
        read_submission(container(tmp_path / "a.zip", BOT | {"arena.sqlite3": b""}))


@pytest.mark.parametrize("container", [zipped, tarred])
@pytest.mark.parametrize("name", ["/x", "../x", "a/../../x", "..\\x", "C:\\x"])
def test_an_archive_with_a_path_that_leads_outside_is_refused(tmp_path, container, name):
    with pytest.raises(InputError, match="outside"):
        read_submission(container(tmp_path / "a.zip", BOT | {name: b""}))


@pytest.mark.parametrize(
    "links", [{"x": "/x"}, {"x": "../x"}, {"x": "y", "y": "x"}, {"data/x": "."}, {"x": "nothing"}]
)
def test_a_link_that_leads_outside_or_nowhere_is_refused(tmp_path, links):
    with pytest.raises(InputError, match="link"):
        read_submission(tarred(tmp_path / "a.tgz", BOT, links=links))


def test_a_link_out_of_a_folder_is_refused(tmp_path):
    folder(tmp_path, wrapped(BOT) | {"private.txt": b""})
    (tmp_path / "oak/x").symlink_to("../private.txt")
    with pytest.raises(InputError, match="'x' points outside"):
        read_submission(tmp_path / "oak")


def test_links_inside_become_copies(tmp_path):
    links = {"books": "data", "book": "books/öffnung buch.txt"}
    expected = BOT | dict.fromkeys(("book", "books/öffnung buch.txt"), b"e4d4\r\n")
    oak = folder(tmp_path / "oak", BOT)
    for name, target in links.items():
        (oak / name).symlink_to(target)
    assert files_of(oak) == files_of(tarred(tmp_path / "a.tgz", BOT, links=links)) == expected
    hard = {"oak/data/copy": "oak/bot.py"}
    archive = tarred(tmp_path / "b.tgz", wrapped(BOT), links=hard, link_type=tarfile.LNKTYPE)
    assert files_of(archive)["data/copy"] == BOT["bot.py"]


def test_a_pipe_in_a_folder_is_not_read(tmp_path):
    os.mkfifo(folder(tmp_path, BOT) / "pipe")
    assert read_submission(tmp_path).left_out == ("pipe",)


def test_a_huge_file_is_refused_by_name(tmp_path):
    with (folder(tmp_path, BOT) / "net.bin").open("wb") as file:
        file.truncate(100_000 * limits.MB)
    with pytest.raises(InputError, match=r"256 MB.*net\.bin"):
        read_submission(tmp_path)


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_tar_header_that_promises_gigabytes_is_refused(tmp_path, kind):
    member = tarfile.TarInfo("bot.py")
    member.size, member.type = 4000 * limits.MB, kind
    (tmp_path / "a.tar").write_bytes(member.tobuf())
    with pytest.raises(InputError, match=r"unpacks to more|header is too large"):
        read_submission(tmp_path / "a.tar")


def test_too_many_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 5,000 files"):
        read_submission(zipped(tmp_path / "a.zip", {f"{n}": b"" for n in range(5001)}))


def test_a_bundle_that_stays_large_when_compressed_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PACKED_MB", 1)
    with pytest.raises(InputError, match="when compressed"):
        pack({"noise": os.urandom(2 * limits.MB)})


def test_a_tar_with_a_damaged_header_is_not_taken_for_a_shorter_one(tmp_path):
    path = tarred(tmp_path / "a.tar", {"bot.py": b"1", "book": b"2"}, "")
    path.write_bytes(path.read_bytes().replace(b"book", b"hook"))
    with pytest.raises(InputError, match="not a whole"):
        read_submission(path)


def test_a_zip_method_that_expands_without_bound_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("bot.py", "")
    with pytest.raises(InputError, match="deflate"):
        read_submission(tmp_path / "a.zip")


@pytest.mark.parametrize(("name", "words"), [("absent", "no file or folder"), (".", "no files")])
def test_a_path_with_nothing_in_it_is_refused(tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        read_submission(tmp_path / name)


def test_reading_a_submission_loads_nothing_that_needs_posix():
    code = (
        "import sys; sys.modules['fcntl'] = None; import arena.submission; "
        "print({'arena.sandbox'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
