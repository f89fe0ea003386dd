"""The language and bans that are saved for an artist. Each change is a new version in the store."""

from shared.catalogues import artist_entry
from shared.errors import LimitError
from shared.fields import MAX_BANS
from shared.language import LANGUAGES
from shared.store import Json, Store
from shared.text import words


def _log(artist: str) -> str:
    return artist_entry(artist, "preferences")


def _at(store: Store, artist: str, version: int) -> Json:
    saved = store.manifest(f"{_log(artist)}/{version}") if version else {}
    return {"language": saved.get("language", LANGUAGES[0]), "ban": saved.get("ban", [])}


def saved(store: Store, artist: str) -> Json:
    return _at(store, artist, store.latest(_log(artist)))


def change(store: Store, artist: str, language: str | None, ban: list[str], unban: list[str]) -> Json:
    while True:  # again, if another writer publishes first
        version = store.latest(_log(artist))
        old, lifted = _at(store, artist, version), [words(text) for text in unban]
        bans = {tuple(words(text)): text for text in [*old["ban"], *ban] if words(text) not in lifted}
        new = {"language": language or old["language"], "ban": list(bans.values())}
        if len(bans) > MAX_BANS:
            raise LimitError(f"An artist may have {MAX_BANS:,} saved bans. Lift some with --unban.")
        with store.draft() as draft:
            if new == old or store.publish(draft, f"{_log(artist)}/{version + 1}", new):
                return new


def applied(store: Store, request: Json) -> Json:
    """A request's own language overrules the saved one, and its bans add to them."""
    preferred = saved(store, request["artist"])
    return request | {
        "language": request["language"] or preferred["language"],
        "ban": preferred["ban"] + request["ban"],
    }
