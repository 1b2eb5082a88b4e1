"""Fetches a tokenizer's files from the Hugging Face Hub, choosing the cache and access token."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tokcore.catalog.hub_address import HubAddress
from tokcore.catalog.hub_cache import CachedRevision, HubCache, in_users_cache
from tokcore.catalog.hub_download import DeniedError, RateLimitedError, download
from tokcore.errors import TokcoreError, UnreachableError


@contextmanager
def fetching(address: HubAddress, *, use_token: bool, settled: bool) -> Iterator[CachedRevision]:
    """The files. A new download is kept only if the block, which parses them, succeeds.

    Without `use_token`, only files that were downloaded anonymously are read. A `settled`
    repository that is cached is not checked for new commits.
    """
    caches = [HubCache(private=False), HubCache(private=True)][: 1 + use_token]
    cached = next(filter(None, (cache.find(address) for cache in caches)), None)
    if cached and (settled or cached.is_fresh or cached.commit == address.revision):
        yield cached
        return
    try:
        cache, snapshot = _download_with_first(caches, address)
    except UnreachableError:
        cached = cached or (in_users_cache(address) if use_token else None)
        if not cached:
            raise
    else:
        try:
            yield snapshot
        except TokcoreError:
            if not snapshot.was_cached:
                cache.discard(address.repository, snapshot.commit)
            raise
        cache.keep(address, snapshot)
        return
    yield cached


def _download_with_first(
    caches: list[HubCache], address: HubAddress
) -> tuple[HubCache, CachedRevision]:
    """Anonymously if possible, so that the dashboard can use what `tokcore fetch` downloaded."""
    for cache in caches[:-1]:
        with suppress(DeniedError, RateLimitedError):
            return cache, download(address, cache)
    return caches[-1], download(address, caches[-1])
