"""From a model's name to a folder that CTranslate2 can load. The work is done only once."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from bkb.errors import BkbError
from bkb.machine.status import OnStatus, State, Status

CONFIG = "config.json"
ORIGINAL_CONFIG = "original.json"  # CTranslate2's own configuration takes the usual name

_CONVERTED = "model.bin"
_FORMAT = 1  # raise it when converting gives something else

Fetch = Callable[[str], Path | None]  # one of the model's files, if it has it


def installed(name: str, tell: OnStatus) -> Path:
    """`name` is a folder, or else the name of a model on the Hugging Face Hub."""
    from huggingface_hub import cached_assets_path

    folder = Path(name).expanduser().resolve()
    if (folder / _CONVERTED).is_file():
        return folder
    fetch: Fetch
    if folder.is_dir():
        files = sorted((each.name, each.stat().st_mtime_ns) for each in folder.iterdir())
        identity, fetch = f"{folder} {files}", partial(_in_folder, folder)
    elif Path(name).is_absolute() or name.startswith((".", "~")):
        raise BkbError("there is no such folder.")
    else:
        identity, fetch = name, partial(_download, name, tell)
    digest = sha256(os.fsencode(f"{_FORMAT} {identity}")).hexdigest()[:16]
    converted = cached_assets_path("bkb", subfolder="models") / f"{folder.name}-{digest}"
    with FileLock(f"{converted}.lock"):
        if not converted.exists():
            with TemporaryDirectory(dir=converted.parent) as scratch:
                _convert(fetch, Path(scratch, "model"), tell).rename(converted)
    return converted


def _convert(fetch: Fetch, output: Path, tell: OnStatus) -> Path:
    from bkb.machine.architectures import ARCHITECTURES
    from bkb.machine.checkpoints import FILES, read_weights

    def first_of(*names: str) -> Path:
        for path in filter(None, map(fetch, names)):
            return path
        raise BkbError(f"it has no {' or '.join(names)}.")

    with _reading(path := first_of(CONFIG)):
        config = json.loads(path.read_bytes())
        kind = str(config.get("model_type"))
    if kind not in ARCHITECTURES:
        raise BkbError(f"its type is {kind}, and bkb runs only Marian (OPUS-MT) and T5 models.")
    build, names = ARCHITECTURES[kind]
    output.mkdir()
    for name in names:
        shutil.copyfile(first_of(name), output / name)
    (output / ORIGINAL_CONFIG).write_text(json.dumps(config))
    checkpoint = first_of(*FILES)
    tell(Status(State.CONVERTING))
    with _reading(checkpoint):
        spec = build(output, config, read_weights(checkpoint))
        spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output))
    return output


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BkbError:
        raise
    except Exception as error:  # each reader has errors of its own
        raise BkbError(f"{path} is damaged, or of an unknown kind ({error}).") from error


def _in_folder(folder: Path, name: str) -> Path | None:
    return folder / name if (folder / name).is_file() else None


def _download(model: str, tell: OnStatus, name: str) -> Path | None:
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0))

        def display(self, *_: object, **__: object) -> None:
            tell(Status(State.DOWNLOADING, self.n / self.total if self.total else None, name))

        def close(self) -> None:
            """There is no line on a terminal to end."""

    tell(Status(State.DOWNLOADING, None, name))
    try:
        return Path(hf_hub_download(model, name, tqdm_class=Relay))
    except errors.RemoteEntryNotFoundError:
        return None
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise BkbError("it is neither a folder nor a public model on Hugging Face.") from error
    except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
        raise BkbError("it cannot be downloaded. Check its name and the connection.") from error
