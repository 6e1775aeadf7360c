"""Searching the web, and reading a page of it."""

import asyncio
import io
from typing import NamedTuple

import httpx2
from pydantic import BaseModel, ValidationError

from apps.core import outbound
from apps.core.errors import RefusedError
from apps.workspace import texts
from apps.workspace.models import WebSettings

SECONDS, MOST_REDIRECTS = 30, 5
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; ATRI)"}


class Result(BaseModel):
    title: str = ""
    url: str
    content: str = ""


class Results(BaseModel):
    results: list[Result]


class Page(NamedTuple):
    url: str
    kind: str
    charset: str | None
    data: bytes


def domain_of(address: str) -> str:
    return outbound.endpoint(address)[0].rstrip(".").removeprefix("www.")


async def _request(method: str, address: str, trusted: list[str], **options: object) -> Page:
    """A redirect is followed only within the domain that was approved."""
    url = address
    try:
        async with asyncio.timeout(SECONDS), outbound.client(trusted, headers=HEADERS) as client:
            for _ in range(MOST_REDIRECTS + 1):
                async with client.stream(method, outbound.parse(url), **options) as response:  # type: ignore[arg-type]
                    if response.next_request and method == "GET":
                        if domain_of(url := str(response.next_request.url)) != domain_of(address):
                            raise RefusedError(f"That page has moved to another domain. Fetch it there: {url}")
                        continue
                    if not response.is_success:
                        raise RefusedError(
                            f"{domain_of(url)} answered {response.status_code} {response.reason_phrase}."
                        )
                    kind = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
                    return Page(url, kind, response.charset_encoding, await response.aread())
    except TimeoutError, httpx2.TimeoutException:
        raise RefusedError(f"{domain_of(address)} took too long to answer.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise RefusedError(f"{domain_of(address)} could not be reached ({error}).") from None
    raise RefusedError("That page redirects too many times.")


async def fetch(address: str, trusted: list[str]) -> Page:
    return await _request("GET", address, trusted)


def text_of(page: Page) -> str:
    if page.data.startswith(b"%PDF-"):
        return texts.pdf_text(io.BytesIO(page.data))
    try:
        text = page.data.decode(page.charset or "", "replace")
    except LookupError:
        text = texts.decoded(page.data) or ""
    if "html" in page.kind:
        import trafilatura

        main = trafilatura.extract(text, page.url, output_format="markdown", include_links=True, favor_recall=True)
        text = main or trafilatura.html2txt(text)
    if not text.strip():
        raise RefusedError(f"That page ({page.kind or 'of no stated kind'}) has no text to read.")
    return text


async def search(settings: WebSettings, query: str, count: int) -> list[Result]:
    if settings.engine == WebSettings.Engine.DDGS:
        return await asyncio.to_thread(_by_ddgs, query, count)
    body, key = {"query": query, "max_results": count}, {"Authorization": f"Bearer {settings.key()}"}
    page = await _request("POST", f"{settings.url}/search", [settings.url], json=body, headers=key)
    try:
        return Results.model_validate_json(page.data).results[:count]
    except ValidationError:
        raise RefusedError(f"{settings.url} did not answer as Tavily does.") from None


def _by_ddgs(query: str, count: int) -> list[Result]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        found = DDGS(timeout=10).text(query, max_results=count)
    except DDGSException as error:
        raise RefusedError(f"The search gave nothing ({error}).") from None
    return [Result(title=each["title"], url=each["href"], content=each["body"]) for each in found]
