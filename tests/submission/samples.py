"""Submissions for tests, from a dictionary of paths and contents."""

import io
import tarfile
import zipfile

from arena.sandbox import Confinement, run_confined
from arena.submission import read_submission
from arena.submission.bundle import unpack


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(as_bytes(content))
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def tarred(path, files, compression="gz", links=None, link_type=tarfile.SYMTYPE):
    with tarfile.open(path, f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
        for name, target in (links or {}).items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = link_type, target
            archive.addfile(member)
    return path


def files_of(path, **options):
    return unpack(read_submission(path, **options).bundle)


def output_of(program, *args):
    confinement = Confinement(program.workdir, program.readable, env=program.env)
    finished = run_confined((*program.command, *args), confinement, timeout=60)
    assert finished.ok, f"{finished.ending}: {finished.output}"
    return finished.output.strip()


def files_holding(secret, root):
    return [path for path in root.rglob("*") if path.is_file() and secret in path.read_bytes()]
