"""Where proto/, bots/ and reports/ are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent

PROTO = _ROOT / "proto"
BOTS = _ROOT / "bots"
REPORTS = _ROOT / "reports"
