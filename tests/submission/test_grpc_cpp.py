import pytest

from arena.model import MachineError


@pytest.mark.needs("make", "pkg-config")
def test_missing_grpc_libraries_are_named_with_a_way_round(build_bot, tmp_path, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_LIBDIR", str(tmp_path))
    monkeypatch.delenv("PKG_CONFIG_PATH", raising=False)
    makefile = "oak: a.cpp\n\tc++ -o oak a.cpp $(shell pkg-config --libs grpc++)"
    with pytest.raises(MachineError, match=r"lacks grpc\+\+.*apt install.*--protocol stdio"):
        build_bot({"Makefile": makefile, "a.cpp": "int main() {}"})
