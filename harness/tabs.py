"""The browser's side of the editor's protocol, without a browser."""

import json
from itertools import count

_NAMES = count()


class Tab:
    def __init__(self, session):
        self.session, self.address, self.name = session, session.address, f"tab{next(_NAMES)}"
        self.base, self.pending, self.answered, self.serial = None, [], [], count()
        self.reply = {}
        self.send()

    def ask(self, op, *ids, **more):
        id = f"{self.name} {next(self.serial)}"
        self.pending.append({"op": op, "ids": ids, "id": id, "base": self.base, **more})
        return self

    def send(self, *, reply_is_lost=False):
        """Gives the kinds of the answers."""
        message = {"tab": self.name, "base": self.base, "cursor": None, "position": 0}
        message["isParsed"] = self.reply.get("isParsed")
        sent = json.dumps({**self.address, **message, "requests": self.pending})
        reply = json.loads(json.dumps(self.session.exchange(json.loads(sent))))
        if reply_is_lost or "answers" not in reply:
            return []
        self.reply, self.base, answers = reply, reply["base"], reply["answers"]
        new = [(r, answers[r["id"]]["kind"]) for r in self.pending if r["id"] in answers]
        self.pending = [request for request in self.pending if request["id"] not in answers]
        self.answered += new
        return [kind for _, kind in new]
