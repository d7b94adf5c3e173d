import pytest

from arena.model import BotError, MachineError
from arena.submission.dependencies import maven
from tests.submission.samples import folder, output_of

POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
<parent><groupId>mine</groupId></parent>
<properties><main.class>oak.Bot</main.class><v>%s</v></properties>
<repositories><repository><url>https://mine.invalid</url></repository></repositories>
<dependencies>
<dependency><groupId>org.opentest4j</groupId><artifactId>opentest4j</artifactId>
<version>${v}</version></dependency>
<dependency><groupId>mine</groupId><artifactId>t</artifactId><scope>test</scope></dependency>
</dependencies>
<build><plugins><plugin><artifactId>mine</artifactId></plugin></plugins></build>
</project>"""
SOURCE = """package oak;
public class Bot { public static void main(String[] a) {
  System.out.println(new org.opentest4j.TestAbortedException("%s").getMessage());
} }"""


@pytest.mark.slow
@pytest.mark.needs("mvn")
def test_a_jar_is_fetched_once_and_is_on_the_class_path(build_bot, tmp_path):
    for word in ("first", "second"):
        files = {"pom.xml": POM % "1.3.0", "src/main/java/oak/Bot.java": SOURCE % word}
        assert output_of(build_bot(files | {".mvn/maven.config": "--offline"})) == word
    assert len(list(tmp_path.glob("build cache/*/*/libraries"))) == 1


@pytest.mark.slow
@pytest.mark.needs("mvn")
def test_the_users_own_mirror_is_asked(registry, build_bot, tmp_path, monkeypatch):
    mirror = "<id>own</id><mirrorOf>*</mirrorOf><url>${env.MIRROR}</url>"
    settings = f"<settings><mirrors><mirror>{mirror}</mirror></mirrors></settings>"
    monkeypatch.setenv("HOME", str(folder(tmp_path / "home", {".m2/settings.xml": settings})))
    monkeypatch.setenv("MIRROR", registry.url)
    with pytest.raises(MachineError, match="could not reach"):
        build_bot({"pom.xml": POM % "1.3.0", "Bot.java": SOURCE % ""})
    assert "maven-dependency-plugin" in registry.requests[0]


def test_maven_sees_the_list_of_libraries_and_nothing_else():
    (pom,) = maven.plan({"pom.xml": (POM % "1.3.0").encode("utf-16")}).manifests.values()
    assert b"<version>1.3.0</version>" in pom
    assert b"mine" not in pom


@pytest.mark.parametrize(
    "pom",
    [
        *(POM % version for version in ("${env.TOKEN}", "${v}${v}", "../../a", "<")),
        '<!DOCTYPE a [<!ENTITY e "1">]>' + POM % "&e;",
        (POM % "1").replace("test", "system"),
    ],
    ids=["environment", "loop", "path", "broken", "entity", "system"],
)
def test_a_pom_that_reaches_beyond_itself_is_refused(pom):
    with pytest.raises(BotError, match=r"pom\.xml"):
        maven.plan({"pom.xml": pom.encode()})
