"""A visitor who speaks Streamlit's protocol, as thirty browsers would not fit beside the server."""

import json
import time
from typing import Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

_ENDED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Tab:
    """`widgets` has the latest version of each, with its fragment. `errors` are those shown."""

    def __init__(self, url: str, page: str, query: str = "", cookie: str = "") -> None:
        self.page, self.query = page, query
        self.widgets: dict[str, tuple[object, str]] = {}
        self.errors: list[str] = []
        self._states: dict[str, WidgetState] = {}
        self._cached: dict[str, ForwardMsg] = {}
        self._connecting = connect(
            f"{url.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers={"Cookie": cookie} if cookie else None,
            max_size=None,
            proxy=None,
            open_timeout=120,
            ping_interval=None,
        )

    async def __aenter__(self) -> Self:
        self._socket = await self._connecting
        await self.run()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    def widget(self, name: str) -> tuple[object, str]:
        """By the start of its key, or by its label."""
        return next(
            (widget, fragment)
            for id, (widget, fragment) in reversed(self.widgets.items())
            if id.split("-", 2)[-1].startswith(name) or getattr(widget, "label", "") == name
        )

    def data(self, key: str) -> dict:
        return json.loads(self.widget(key)[0].json)

    def put(self, name: str, **value: object) -> str:
        widget, fragment = self.widget(name)
        self._states[widget.id] = WidgetState(id=widget.id, **value)
        return fragment

    async def change(self, name: str, **value: object) -> float:
        """The seconds until the server's whole answer is in."""
        return await self.run(self.put(name, **value))

    async def run(self, fragment: str = "") -> float:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        state.widget_states.widgets.extend(self._states.values())
        state.cached_message_hashes.extend(self._cached)
        self._states = {id: own for id, own in self._states.items() if not own.trigger_value}
        started = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            if message.metadata.cacheable:
                self._cached[message.hash] = message
            message = self._cached.get(message.ref_hash, message)
            kind = message.WhichOneof("type")
            if kind == "script_finished" and message.script_finished in _ENDED:
                return time.perf_counter() - started
            if kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "delta" and message.delta.HasField("new_element"):
                self._note(message.delta)
            elif kind == "delta" and (fold := message.delta.add_block.expandable).id:
                self.widgets[fold.id] = fold, message.delta.fragment_id

    def _note(self, delta: object) -> None:
        kind = delta.new_element.WhichOneof("type")
        element = getattr(delta.new_element, kind)
        if kind == "exception" or (kind == "html" and 'role="alert"' in element.body):
            self.errors.append(str(element)[:300])
        elif id := getattr(element, "id", ""):
            self.widgets.pop(id, None)
            self.widgets[id] = element, delta.fragment_id

    def forget(self) -> None:
        """After the server has set widgets itself, as when it opens another document."""
        self._states.clear()
