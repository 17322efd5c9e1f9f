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


def imported_by(source):
    for line in source.splitlines():
        words = line.replace(",", " ").split()
        if line.startswith("import "):
            yield from words[1:]
        elif line.startswith("from "):
            yield from words[1:2]


def rehearse(script):
    """Returns the names of the modules that it loaded."""
    with open(script, errors="replace") as file:
        # Once the script has changed its search path, a standard name may mean a module of its own.
        source = file.read().partition("sys.path")[0]
    before = set(sys.modules)
    for name in PRELOADABLE.intersection(imported_by(source)):
        __import__(name)
    compile("import a\ndef f(b):\n    if b: return {c: f'{c}' for c in a.d(b[0])}\n", "", "exec")
    if "json" in sys.modules:
        sys.modules["json"].loads(sys.modules["json"].dumps({"a": [1, "b"]}))
    return {name.partition(".")[0] for name in set(sys.modules) - before}


def hasten_exit():
    """Searching what is loaded by now for garbage takes most of Python's shutdown, so it is frozen."""

    def is_closed_file(thing):
        try:
            return type(thing).__module__ == "_io" and thing.closed
        except ValueError:
            return False

    def thaw_if_needed():
        # A frozen object could keep an unclosed file alive, and its buffer would be lost.
        young = gc.get_objects()
        finalized = {kind for kind in set(map(type, young)) if hasattr(kind, "__del__")}
        if finalized and any(type(thing) in finalized and not is_closed_file(thing) for thing in young):
            gc.unfreeze()

    atexit.register(thaw_if_needed)
    gc.freeze()


def stamp():
    """Changes when a package is installed, which may add a .pth file or make the user's site folder."""
    folders = [*sys.path, sys.modules["site"].USER_SITE or ""]
    return [os.stat(folder).st_ctime_ns if os.access(folder, os.F_OK) else None for folder in folders]


def prepare(script):
    """Returns a function that tells whether what was prepared still holds."""
    try:
        real, identity = os.path.realpath(script), os.stat(script).st_ino
        installed = stamp()
        preloaded = rehearse(script)
    except Exception:
        return lambda: False

    def holds():
        try:
            folder = os.path.dirname(real if os.stat(script).st_ino == identity else os.path.realpath(script))
            shadowed = any(entry.partition(".")[0] in preloaded for entry in os.listdir(folder))
        except OSError:
            return False
        return not shadowed and stamp() == installed

    return holds


def import_real_sitecustomize():
    """This file hides it. If there is none, `site` expects the ImportError."""
    del sys.modules["sitecustomize"]
    __import__("sitecustomize")


def heard_go():
    try:
        return os.read(CONTROL, 1) != b""
    except BaseException:
        return False


def wait():
    gate = os.environ.pop("PYTHONPATH")
    sys.path.remove(gate)
    sys.path_importer_cache.pop(gate, None)
    # One in the standard library's folder is the distribution's. Anyone else's waits for the event.
    is_stock = os.path.exists(os.path.join(os.path.dirname(os.__file__), "sitecustomize.py"))
    # Whatever is raised, Python would go on to the script, so nothing may skip the wait.
    try:
        if is_stock:
            import_real_sitecustomize()
    finally:
        holds = prepare(sys.argv[0])
        holds()
        hasten_exit()
        if not heard_go():
            os._exit(0)
        os.close(CONTROL)
        if not holds():
            os.execv(sys.executable, sys.orig_argv)
    if not is_stock:
        import_real_sitecustomize()


wait()
