"""The signed tokens in cookies and personal links, and signing out.

A cookie's token stands for one session, so signing out can end it and leave the person's other browsers alone.
A personal link's token lasts, and only starts sessions. Neither is accepted in place of the other.
"""

import secrets
from typing import Literal, TypeAlias
from urllib.parse import quote

from sqlalchemy import Connection, bindparam, exists, insert, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.service.instance import Instance
from spectral_pca.service.settings import Settings
from spectral_pca.service.store.database import FILE_NAME
from spectral_pca.service.store.schema import INSTRUCTOR, ended_sessions

Purpose: TypeAlias = Literal["session", "personal link"]
_HAS_ENDED = select(exists().where(ended_sessions.c.digest == bindparam("digest")))


def token_for(instance: Instance, person: str, purpose: Purpose = "session") -> str:
    """The token of a new session, or the one in a member's personal link."""
    return _token(instance, person, purpose, secrets.token_hex(8) if purpose == "session" else "link")


def person_of(instance: Instance, token: str, purpose: Purpose = "session") -> str | None:
    """Whose token this is. None if it is forged, meant for the other purpose, or signed out."""
    person, *rest = token.split(".")
    if not person.isalnum() or not rest or (person == INSTRUCTOR and purpose != "session"):
        return None
    expected = _token(instance, person, purpose, rest[0]) if len(rest) > 1 else _token_of_0_1_0(instance, person)
    if not instance.same(token, expected):
        return None
    with instance.database.reading() as db:
        return None if _has_ended(db, instance, token) else person


def end_session(instance: Instance, token: str) -> None:
    """From now on, no copy of this cookie works."""
    if person_of(instance, token):
        with instance.database.writing() as db:
            if not _has_ended(db, instance, token):
                db.execute(insert(ended_sessions), {"digest": instance.sign("ended session", token)})


def cookie_name(instance: Instance) -> str:
    """Browsers don't keep cookies apart by port, so two instances on one machine need two names."""
    return f"spectral-pca-{instance.sign('cookie', 'name')[:8]}"


def sign_in_link(settings: Settings, origin: str = "http://127.0.0.1:8050") -> str:
    """The instructor's link, at the public address or else at `origin`. Browsers never send the part after the #."""
    if not (settings.instructor_key or settings.database_url or (settings.data_dir / FILE_NAME).exists()):
        raise UserError(f"There is no store in {settings.data_dir}. Start the server first, or name its data folder.")
    key = settings.instructor_key or Instance.open(settings).instructor_key
    return f"{settings.public_url or origin.rstrip('/') + settings.prefix}sign-in#{quote(key, safe='')}"


def _token(instance: Instance, person: str, purpose: Purpose, label: str) -> str:
    return f"{person}.{label}.{instance.sign(purpose, f'{label} {_signed_name(instance, person)}')}"


def _token_of_0_1_0(instance: Instance, person: str) -> str:
    """Release 0.1.0 used this one token as a person's cookie and personal link, so signing out with it ends both."""
    return f"{person}.{instance.sign('person', _signed_name(instance, person))}"


def _signed_name(instance: Instance, person: str) -> str:
    """The instructor's tokens depend on the key, so a new key signs out everyone who knew the old one."""
    return f"{person} {instance.instructor_key}" if person == INSTRUCTOR else person


def _has_ended(db: Connection, instance: Instance, token: str) -> bool:
    return bool(db.scalar(_HAS_ENDED, {"digest": instance.sign("ended session", token)}))
