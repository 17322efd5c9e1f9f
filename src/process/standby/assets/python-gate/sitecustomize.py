"""Imported by Python before it opens the hook's script. Waits for the host, and leaves no trace of itself."""
import atexit
import gc
import os
import sys

CONTROL = 3
# Importing these does nothing that a script could see, so it can be done ahead.
PRELOADABLE = frozenset(
    "__future__ argparse ast base64 collections contextlib dataclasses datetime enum fnmatch functools glob hashlib "
    "itertools json logging math pathlib re shlex shutil string subprocess tempfile textwrap traceback typing "
    "urllib.parse".split()
)


def imported_by(script):
    with open(script, errors="replace") as source:
        for line in source:
            if line.startswith(("import ", "from ")):
                words = line.replace(",", " ").split()
                yield from words[1:2] if words[0] == "from" else words[1:]


def rehearse(script):
    for name in PRELOADABLE.intersection(imported_by(script)):
        __import__(name)
    compile("def f(a):\n    return [b for b in a if b]\n", "", "exec")
    if "json" in sys.modules:
        sys.modules["json"].loads(sys.modules["json"].dumps({"a": [1, "b"]}))


def stamps():
    """Changes when a package is installed, which may add a .pth file."""
    return [os.path.exists(path) and os.stat(path).st_mtime_ns for path in sys.path]


def shadows(script, names):
    """Whether a module beside the script has the name of one that is already loaded."""
    return any(entry.partition(".")[0] in names for entry in os.listdir(os.path.dirname(os.path.realpath(script))))


def hasten_exit():
    """Searching what is loaded by now for garbage takes most of Python's shutdown, so it is frozen."""

    def thaw_if_needed():
        # A frozen object could keep an unclosed file alive, and its buffer would be lost.
        if any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
            gc.unfreeze()

    atexit.register(thaw_if_needed)
    gc.freeze()


def wait():
    gate = os.environ.pop("PYTHONPATH")
    sys.path.remove(gate)
    sys.path_importer_cache.pop(gate, None)
    script, before, usable = sys.argv[0], set(sys.modules), True
    try:
        rehearse(script)
    except Exception:
        usable = False
    preloaded = {name.partition(".")[0] for name in set(sys.modules) - before}
    started = stamps()
    hasten_exit()

    if not os.read(CONTROL, 1):
        os._exit(0)
    os.close(CONTROL)
    try:
        usable = usable and stamps() == started and not shadows(script, preloaded)
    except OSError:
        usable = False
    if not usable:
        os.execv(sys.executable, sys.orig_argv)


wait()
# This file hides the system's own. If there is none, `site` expects the ImportError.
del sys.modules["sitecustomize"]
import sitecustomize  # noqa: E402, F401
