"""POST /upload: files in, a stored data set out."""

import io
import shutil
import threading
from contextlib import ExitStack, suppress
from http import HTTPStatus
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

import numpy as np
from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import FormDataParser

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import MEGABYTE, Limits
from spectral_pca.analysis.core.spectra import FILE
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.io import loading
from spectral_pca.analysis.io.common.contract import File
from spectral_pca.analysis.io.corrections.instructions import Instructions, refused_file, suggest_corrections
from spectral_pca.analysis.io.formats import envi
from spectral_pca.analysis.io.formats.foreign import saved_kind
from spectral_pca.analysis.io.loading import Loaded
from spectral_pca.analysis.io.temporary import is_out_of_space
from spectral_pca.service import typed
from spectral_pca.service.access import visitor
from spectral_pca.service.cores import use_any_core
from spectral_pca.service.jobs import SCHEDULER
from spectral_pca.service.refusal import Refusal
from spectral_pca.service.store.encoding import Body
from spectral_pca.service.store.items import MODEL_KINDS
from spectral_pca.service.web.bodies import BROKEN_OFF, check_whole, giving_up_on_silence
from spectral_pca.service.web.progress import respond_as_job

routes = Blueprint("upload", __name__)

_LARGE_BYTES = 5 * MEGABYTE
_OTHER_FIELDS = 8
# An upload waits in a temporary file until it gets a slot, which limits how many are in memory at once. Large ones have
# their own slot, so that they hold up no small one. The size and the counts are our choice.
_large_slots, _small_slots = threading.Semaphore(1), threading.Semaphore(2)


@routes.post("/upload")
def upload() -> Response:
    visitor().check_space_for(request.content_length or 0)
    with ExitStack() as cleanup:
        body = cleanup.enter_context(SpooledTemporaryFile(MEGABYTE))
        slots = _large_slots if _receive(body) > _LARGE_BYTES else _small_slots
        response = respond_as_job(lambda: _store_in_turn(body, slots))
        if response.is_streamed:  # the job is still running, and may not have read the body yet
            response.call_on_close(cleanup.pop_all().close)
    return response


def _store_in_turn(body: IO[bytes], slots: threading.Semaphore) -> ResponseReturnValue:
    SCHEDULER.wait_until(lambda seconds: slots.acquire(timeout=seconds))
    use_any_core()  # a large table is parsed on two threads
    try:
        return _store(*_parse(body, visitor().instance.settings.limits))
    finally:
        slots.release()


def _store(form: MultiDict[str, str], files: list[File]) -> ResponseReturnValue:
    """A refusal marked `inspectable` may be due to misreading. The field `anyhow` stores such files for correction."""
    settings = visitor().instance.settings
    if len(files) == 1 and (kind := saved_kind(files[0].content)):
        reason = f"{files[0].name} is a Spectral PCA {kind}, not a file of spectra."
        return {"error": reason, "opens_with": f"open-{kind}"}, HTTPStatus.BAD_REQUEST
    if add_to := form.get("add_to"):
        stored, loaded = visitor().extend(add_to, files)
    else:
        for_pca, instructions = form.get("least") == "2", Instructions()
        try:
            loaded = loading.load(files, settings.limits, strict=False)
        except UserError as error:
            if not (for_pca or form.get("anyhow")) or not (forced := _load_corrected(files, settings.limits)):
                raise
            if for_pca:
                return _inspectable(str(error))
            instructions, loaded = forced
        is_wanted_alone = len(loaded.spectra) == 1 and _has_use_for_one_spectrum()
        if for_pca and not is_wanted_alone and (reason := _why_unfit_for_pca(loaded, _files_used(files, loaded))):
            return _inspectable(reason)
        stored = visitor().add(_name_for(_files_used(files, loaded)), Body.of(loaded, instructions), files)
    return {
        "id": stored.id,
        "url": f"{settings.prefix}?data={stored.id}",
        "name": stored.name,
        "summary": loaded.summary,
        "notes": loaded.notes,
        "refused": loaded.refused,
    }


def _has_use_for_one_spectrum() -> bool:
    """A saved model may test it, and in a room it may be for the pool, to which the rest of the class adds more."""
    return visitor().is_in_open_room or any(visitor().models(kind) for kind in MODEL_KINDS)


def _load_corrected(files: list[File], limits: Limits) -> tuple[Instructions, Loaded] | None:
    with suppress(UserError):
        if forced := suggest_corrections(files, limits):
            return Instructions(forced), loading.load(files, limits, forced, strict=False)
    return None


def _inspectable(reason: str) -> tuple[dict[str, Any], HTTPStatus]:
    return {"error": reason, "inspectable": True}, HTTPStatus.BAD_REQUEST


def _receive(body: IO[bytes]) -> int:
    try:
        with giving_up_on_silence(request.environ):
            shutil.copyfileobj(request.stream, body, MEGABYTE)
        body.flush()
    except OSError as error:
        if is_out_of_space(error):
            raise  # errors.py explains it
        raise UserError(BROKEN_OFF) from error
    size = body.tell()
    check_whole(size)
    body.seek(0)
    return size


def _parse(body: IO[bytes], limits: Limits) -> tuple[MultiDict[str, str], list[File]]:
    parser = FormDataParser(
        stream_factory=lambda *_, **__: io.BytesIO(),
        max_form_memory_size=MEGABYTE,
        max_form_parts=limits.archive_members + _OTHER_FIELDS,
        silent=False,
    )
    too_many = Refusal(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"The limit is {count(limits.archive_members, 'file')} in one upload. Send fewer at a time.",
    )
    if request.mimetype != "multipart/form-data":
        raise UserError("Send the files as multipart/form-data, in the field “files”.")
    try:
        _, form, parts = parser.parse(body, request.mimetype, None, request.mimetype_params)
    except RequestEntityTooLarge:
        raise too_many from None
    except ValueError:
        raise UserError("The upload is not a whole multipart form, and nothing of it was stored.") from None
    files = []
    for part in parts.getlist("files"):
        with part.stream as content:
            files.append(File(_display_path(part.filename or ""), cast(io.BytesIO, content).getvalue()))  # no copy
    if not files:
        raise UserError("The upload holds no files. Send them in the field “files”.")
    if len(files) > limits.archive_members:
        raise too_many
    return form, files


def _display_path(given: str) -> str:
    """A name with its folders. It is only ever shown, and never used as a path on the server."""
    steps = typed.printable(given).replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", ".."))[-1000:] or "unnamed"


def _files_used(files: list[File], loaded: Loaded) -> list[File]:
    """The files that gave spectra. One that was left out has no part in the data set's name."""
    names, sources = {file.name for file in files}, set(loaded.spectra.metadata.get(FILE, ()))
    strays = {refused_file(reason, names) for reason in loaded.refused} - sources
    return [file for file in files if file.name not in strays] or files


def _name_for(files: list[File]) -> str:
    paths = [PurePosixPath(file.name) for file in files]
    if len(files) > 1 and len({path.parts[0] for path in paths}) == 1 and len(paths[0].parts) > 1:
        name = paths[0].parts[0]
    else:
        data = set(envi.data_places([file.name for file in files]).values())
        name = listed([path.stem for place, path in enumerate(paths) if place not in data], 2)
    return name.strip()[: typed.LONGEST_NAME] or "Spectra"


def _why_unfit_for_pca(loaded: Loaded, files: list[File]) -> str:
    values, source = loaded.spectra.values, listed(file.name for file in files)
    if len(values) < 2:
        reason = f"There is only 1 spectrum in {source}. PCA compares spectra, so drop at least 2 together."
        reason += " To test one, use Add unknowns, or first save a library on Identify or a calibration on Quantify."
    elif not np.any(np.fmax.reduce(values) > np.fmin.reduce(values)):
        reason = f"All {len(values):,} spectra in {source} are the same: there is no variance for PCA to explain."
    else:
        return ""
    return " ".join([reason, *loaded.refused[:3]])
