"""How large a submission may be."""

from arena.model import InputError

MB = 1024 * 1024
MAX_PACKED_MB = 64
MAX_UNPACKED_MB = 256
MAX_FILES = 5_000
MAX_PATH_BYTES = 512
MAX_NAME_BYTES = 255
MAX_DEPTH = 24
MAX_MANIFEST_KB = 16
# What is left out of an archive still has to be read past.
MAX_ARCHIVE_ENTRIES = 50_000
MAX_ARCHIVE_MB = 512


def too_large(what: str) -> InputError:
    return InputError(f"The submission {what}: take out what the bot does not need.")
