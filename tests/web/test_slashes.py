from urllib.parse import urljoin

import pytest

from tests.web.test_access import RULE_OF

PUBLIC = "https://example.org/arena"


def target(site, path, **headers):
    """Where a browser would go from `path`, if a proxy served the site at PUBLIC."""
    answer = site.client().get(f"http://localhost{path}", headers=headers, follow_redirects=False)
    assert answer.status_code == 307
    return urljoin(PUBLIC + path, answer.headers["location"])


@pytest.mark.slow
def test_every_address_may_end_in_a_slash(site):
    paths = {route.split()[1].replace("{}", "99") for route in RULE_OF}
    for path in paths:
        if not path.endswith("/") and path != "/t/99":  # Which have a route with a slash.
            assert target(site, f"{path}/") == PUBLIC + path


def test_the_page_is_then_for_those_who_may_see_it(site):
    page = site.organiser().get("/organiser/")
    assert (page.status_code, page.url.path) == (200, "/organiser")
    assert site.client().get("/organiser/").status_code == 401
    assert site.client().get("/login///").url.path == "/login"
    assert site.client().get("/nothing/").status_code == 404


def test_the_query_the_method_and_the_body_are_kept(site):
    assert target(site, "/api/bots/?limit=1&a=%26/b") == f"{PUBLIC}/api/bots?limit=1&a=%26/b"
    site.organiser().patch("/api/rules/", json={"private": True}).raise_for_status()
    assert site.store.contest.rules().private


@pytest.mark.parametrize(
    "path",
    ["//other.test/", "/%2Fother.test/", "/%5Cother.test/", "/https:other.test/", "/a%0D%0Ab:c/"],
)
def test_no_address_or_header_leads_off_the_site(site, path):
    assert target(site, path, **{"X-Forwarded-Host": "other.test"}).startswith(f"{PUBLIC}/")


@pytest.mark.parametrize("path", ["//", "/%2e%2E/", "/organiser%2F"])
def test_what_only_looks_like_a_name_and_a_slash_is_not_found(site, path):
    assert site.client().get(f"http://localhost{path}", follow_redirects=False).status_code == 404
