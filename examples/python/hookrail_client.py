"""A client for `hookrail serve`. It needs only the standard library, and threads may share it."""

from __future__ import annotations

import itertools
import json
import shutil
import subprocess
import threading
import traceback
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Callable, Sequence

Json = dict[str, Any]


class HookrailError(Exception):
    """There is no verdict. Do not go on with the action that you asked about."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class Request(Future):
    """A call in progress. `result()` waits for its answer."""

    def __init__(self, client: Hookrail, request_id: int) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()
        self._client = client
        self._id = request_id

    def abort(self) -> None:
        self._client.call("abort", id=self._id)


class Hookrail:
    """Starts the server. `on_notice` runs on the reading thread, so it must not wait for a call."""

    def __init__(
        self,
        command: Sequence[str] = ("hookrail", "serve"),
        on_notice: Callable[[Json], None] = lambda notice: None,
    ) -> None:
        self._process = subprocess.Popen(
            # On Windows, npm installs hookrail.cmd, which Popen does not look for.
            [shutil.which(command[0]) or command[0], *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A Ctrl-C that interrupts one of your turns must not reach the server, which would shut down.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._on_notice = on_notice
        self._ids = itertools.count(1)
        self._pending: dict[int, Request] = {}
        self._ended = False
        self._state_lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def start(self, method: str, **params: Any) -> Request:
        request_id = next(self._ids)
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        line = json.dumps(message, allow_nan=False).encode() + b"\n"
        # The server cannot tell whose request such a line was, so nobody would get its answer.
        if len(line) > 64 * 1024 * 1024:
            raise HookrailError("A request may hold 64 MiB at most.")
        request = Request(self, request_id)
        with self._state_lock:
            if self._ended:
                raise HookrailError("hookrail has ended.")
            self._pending[request_id] = request
        try:
            with self._write_lock:
                self._process.stdin.write(line)
                self._process.stdin.flush()
        except (OSError, ValueError) as error:
            raise HookrailError("hookrail has ended.") from error
        return request

    def call(self, method: str, **params: Any) -> Any:
        return self.start(method, **params).result()

    def open(self, **options: Any) -> Session:
        """Takes `id`, and `fields` to send with every event."""
        return Session(self, self.call("open", **options)["session"])

    def close(self) -> None:
        """Aborts firings in progress, and gives background hooks a few seconds."""
        with suppress(HookrailError):
            self.call("shutdown")
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
        self._reader.join()

    def __enter__(self) -> Hookrail:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self) -> None:
        try:
            with self._process.stdout as lines:
                for line in lines:
                    self._receive(json.loads(line))
        finally:
            with self._state_lock:
                self._ended = True
            for request in self._pending.values():
                request.set_exception(HookrailError("hookrail ended before it answered."))

    def _receive(self, message: Json) -> None:
        if message.get("method") == "notice":
            try:
                self._on_notice(message["params"])
            except Exception:
                traceback.print_exc()
        elif "error" in message:
            error = message["error"]
            self._pending.pop(message["id"]).set_exception(HookrailError(error["message"], error["code"]))
        else:
            self._pending.pop(message["id"]).set_result(message["result"])


class Session:
    def __init__(self, client: Hookrail, handle: str) -> None:
        self._client = client
        self.handle = handle

    def start(self, event: str, /, **fields: Any) -> Request:
        """As `fire`, but returns at once, with a request that can be aborted."""
        return self._client.start("fire", session=self.handle, event=event, fields=fields)

    def fire(self, event: str, /, **fields: Any) -> Json:
        """Returns the verdict."""
        verdict = self._client.call("fire", session=self.handle, event=event, fields=fields, echoInput=False)
        return {"input": fields, **verdict}

    def enter_agent(self, agent_type: str) -> Session:
        return Session(self._client, self._client.call("enterAgent", session=self.handle, type=agent_type)["session"])

    def activate_skill(self, name: str) -> None:
        self._client.call("activateSkill", session=self.handle, name=name)

    def take_background(self) -> list[Json]:
        return self._client.call("takeBackground", session=self.handle)

    def settled(self) -> None:
        self._client.call("settled", session=self.handle)

    def close(self) -> None:
        self._client.call("close", session=self.handle)
