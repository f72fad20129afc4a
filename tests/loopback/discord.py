"""A small Discord on 127.0.0.1: REST and gateway, enough for a real client to connect to.

It does what simcord cannot: interactions that overlap, user installs, real deadlines, dropped
connections, and a bot in another process.
"""

import asyncio
import math
import re
import time
from dataclasses import dataclass, field
from itertools import count

import orjson
from aiohttp import WSMsgType, web

from tests.shown import EPHEMERAL, Shown, check_callback, check_commands, check_message
from winery.bot.core.reply import PLEASE_WAIT, SEE_BELOW
from winery.bot.display.screen import FACES

TOKEN = "MTAw.loopback.not-a-real-token"
APPLICATION = 100
EDITED_TOO_OFTEN = 30046
LANDED = -1
"""In place of a fault's code: the request takes effect, and only its answer is an error."""
PAGE = -2
"""In place of a fault's code: Cloudflare answers with a page, and asks for an hour's wait."""
BAD_EMOJI = -3
"""In place of a fault's code: 50035, naming a button's emoji."""
_BOT = {"id": "100", "username": "Winery", "discriminator": "0", "avatar": None, "bot": True}


def dm_channel(user):
    return (1 << 50) + user


def _user(user):
    return {"id": str(user), "username": f"user{user}", "discriminator": "0", "avatar": None}


def _json(data, status=200):
    headers = {"Content-Type": "application/json", "Via": "loopback"}
    return web.Response(body=orjson.dumps(data), status=status, headers=headers)


def _error(status, code):
    if code == PAGE:
        headers = {"Retry-After": "3600"}
        return web.Response(text="<html>", status=status, content_type="text/html", headers=headers)
    if code == BAD_EMOJI:
        fault = {
            "_errors": [{"code": "BUTTON_COMPONENT_INVALID_EMOJI", "message": "Invalid emoji"}]
        }
        errors = {"components": {"2": {"components": {"0": {"emoji": {"id": fault}}}}}}
        return _json({"code": 50035, "message": "Invalid Form Body", "errors": errors}, status)
    wait = 600 if code == EDITED_TOO_OFTEN else 0.05
    return _json({"code": code, "message": f"Error {code}", "retry_after": wait}, status)


@dataclass
class Hold:
    """Requests that are kept waiting until the test releases them."""

    pattern: re.Pattern
    takes_effect_first: bool
    times: float
    waiting: int = 0
    release: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Exchange:
    """One interaction and what came of it."""

    payload: dict
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged_after: float | None = None
    told_why_after: float | None = None
    kind: int | None = None
    original: int | None = None
    is_thinking: bool = False
    answer: asyncio.Future = field(default_factory=asyncio.Future)

    @property
    def channel(self):
        return int(self.payload["channel_id"])


class Discord:
    def __init__(self):
        self.ids = count(1 << 40)
        self.messages = {}
        self.channels = {}
        self.exchanges = {}
        self.requests = []
        self.syncs = []
        self.logins = 0
        self.resumes = 0
        self.shards = {}
        self.shard_count = 1
        self._last_server = str(1 << 23)
        self.faults = []
        self.holds = []
        self.latency = 0
        self.nonces = {}
        self.roles = set()
        self.hang_ups = 0
        self.breaches = []
        self.forced_private = set()
        self.endpoint = None
        self.keeps_old_files = False
        self.emoji = {face.name: next(self.ids) for face in FACES}
        """The ids of the application's emoji by name. At first, all the card faces are there."""
        self.install_types = {"0": {}, "1": {}}
        self._sequence = count(1)
        self._missed = []

    async def __aenter__(self):
        app = web.Application(middlewares=[self._front_desk], client_max_size=25 * 2**20)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/api/gateway/bot", self._gateway_address),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.put("/api/applications/{id}/commands", self._sync),
                web.route("*", "/api/applications/{id}/emojis", self._emojis),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.post("/api/webhooks/{id}/{token}", self._follow_up),
                web.patch("/api/webhooks/{id}/{token}/messages/@original", self._edit_original),
                web.delete("/api/webhooks/{id}/{token}/messages/@original", self._delete_original),
                web.patch("/api/webhooks/{id}/{token}/messages/{message}", self._edit_follow_up),
                web.delete("/api/webhooks/{id}/{token}/messages/{message}", self._delete),
                web.post("/api/channels/{channel}/messages", self._post),
                web.get("/api/channels/{channel}/messages", self._history),
                web.post("/api/users/@me/channels", self._open_dm),
                web.get("/api/guilds/{guild}", self._guild),
                web.get("/api/guilds/{guild}/members/{member}", self._member),
                web.route("*", "/api/guilds/{guild}/members/{member}/roles/{role}", self._role),
                web.get("/api/channels/{channel}", self._channel),
                web.patch("/api/channels/{channel}/messages/{message}", self._edit),
                web.get("/api/channels/{channel}/messages/{message}", self._fetch),
                web.delete("/api/channels/{channel}/messages/{message}", self._delete),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        for hold in self.holds:
            hold.release.set()
        await self._runner.cleanup()
        assert not self.breaches

    def fail(self, pattern, status, code=0, times=1, only_files=False):
        """Refuse the next requests whose `METHOD path` matches."""
        self.faults += [(re.compile(pattern), status, code, only_files)] * times

    def hold(self, pattern, *, takes_effect_first=False, times=math.inf):
        """Keep the requests whose `METHOD path` matches waiting, or only their answers."""
        self.holds.append(Hold(re.compile(pattern), takes_effect_first, times))
        return self.holds[-1]

    def history(self, channel):
        """The public messages of a channel as they now stand, oldest first."""
        shown = [self.messages[i] for i, at in self.channels.items() if at == channel]
        return [message for message in shown if not message.private]

    def forget(self):
        """Drop what is finished with, for a long run."""
        self.requests.clear()
        self.exchanges = {token: e for token, e in self.exchanges.items() if not e.answer.done()}

    def delete(self, message):
        del self.messages[message.id], self.channels[message.id]

    async def dispatch(self, payload):
        exchange = self.exchanges[payload["token"]] = Exchange(payload)
        if "message" in payload:
            exchange.original = int(payload["message"]["id"])
        self._last_server = payload.get("guild_id", self._last_server)
        shard = (int(payload.get("guild_id", 0)) >> 22) % self.shard_count
        if shard in self.shards:
            await self._event(self.shards[shard], "INTERACTION_CREATE", payload)
        else:
            self._missed.append(payload)
        return exchange

    async def drop_connection(self):
        """Interactions sent before the bot resumes are replayed to it, as Discord does."""
        await self.shards.pop(0).close(code=4000)

    def message_payload(self, shown, channel):
        return {
            "id": str(shown.id),
            "channel_id": str(channel),
            "author": _BOT,
            "type": 0,
            "content": shown.content,
            "flags": EPHEMERAL if shown.private else 0,
            "components": shown.components,
            "timestamp": "2026-01-01T00:00:00+00:00",
        }

    @web.middleware
    async def _front_desk(self, request, handler):
        line = f"{request.method} {request.path.removeprefix('/api')}"
        self.requests.append(line)
        if self.latency and request.path != "/gateway":
            await request.read()
            await asyncio.sleep(self.latency)
        for hold in self.holds:
            if (
                hold.waiting < hold.times
                and not hold.release.is_set()
                and hold.pattern.search(line)
            ):
                await request.read()
                response = await handler(request) if hold.takes_effect_first else None
                hold.waiting += 1
                await hold.release.wait()
                return await handler(request) if response is None else response
        for fault in self.faults:
            pattern, status, code, only_files = fault
            if pattern.search(line) and (not only_files or "multipart" in request.content_type):
                self.faults.remove(fault)
                await (handler(request) if code == LANDED else request.read())
                return _error(status, code)
        try:
            return await handler(request)
        except ConnectionResetError:  # The bot was killed while it was sending.
            return _error(400, 0)
        except AssertionError as breach:
            self.breaches.append(breach)
            return _error(400, 50035)

    async def _event(self, socket, name, data):
        event = {"op": 0, "t": name, "s": next(self._sequence), "d": data}
        await socket.send_frame(orjson.dumps(event), WSMsgType.TEXT)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        if self.hang_ups:
            self.hang_ups -= 1
            await socket.close(code=1001)
            return socket
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2:
                self.logins += 1
                shard, self.shard_count = sent["d"].get("shard", (0, 1))
                ready = {
                    "user": _BOT,
                    "guilds": [],
                    "session_id": str(shard),
                    "shard": [shard, self.shard_count],
                    "resume_gateway_url": f"ws://{self.address}/gateway",
                    "application": {"id": str(APPLICATION), "flags": 0},
                }
                await self._event(socket, "READY", ready)
                self.shards[shard] = socket
            elif sent["op"] == 6:
                self.resumes += 1
                self.shards[int(sent["d"]["session_id"])] = socket
                while self._missed:
                    await self._event(socket, "INTERACTION_CREATE", self._missed.pop(0))
                await self._event(socket, "RESUMED", {})
        self.shards = {shard: held for shard, held in self.shards.items() if held is not socket}
        return socket

    async def _gateway_address(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        url = f"ws://{self.address}/gateway"
        return _json({"url": url, "shards": 1, "session_start_limit": limit})

    async def _me(self, request):
        return _json(_BOT) if request.headers["Authorization"] == f"Bot {TOKEN}" else _error(401, 0)

    async def _application(self, request):
        return _json(
            {
                "id": str(APPLICATION),
                "name": "Winery",
                "description": "",
                "icon": None,
                "bot_public": True,
                "bot_require_code_grant": False,
                "verify_key": "",
                "owner": _BOT,
                "integration_types_config": self.install_types,
                "interactions_endpoint_url": self.endpoint,
            }
        )

    async def _sync(self, request):
        self.syncs.append(await request.json())
        check_commands(self.syncs[-1])
        return _json([])

    async def _emojis(self, request):
        if request.method == "GET":
            return _json({"items": [{"name": n, "id": str(i)} for n, i in self.emoji.items()]})
        body = await request.json()
        assert re.fullmatch(r"\w{2,32}", body["name"], re.ASCII)
        assert body["image"].startswith("data:image/png;base64,")
        assert len(body["image"]) < 256 * 1024
        if body["name"] in self.emoji:
            return _error(400, 50035)
        self.emoji[body["name"]] = next(self.ids)
        return _json({"name": body["name"], "id": str(self.emoji[body["name"]])})

    async def _read(self, request):
        """Split by hand: aiohttp's streaming reader would take CPU from a bot being measured."""
        sent = await request.read()
        if "multipart" not in request.content_type:
            return orjson.loads(sent), {}
        boundary = request.headers["Content-Type"].partition("boundary=")[2].encode()
        _, *parts, end = (b"\r\n" + sent).split(b"\r\n--" + boundary)
        assert end.strip() == b"--"
        body, files = None, {}
        for head, _, data in (part.partition(b"\r\n\r\n") for part in parts):
            if named := re.search(rb'filename="(.*?)"', head):
                assert b'name="files[%d]"' % len(files) in head
                files[named[1].decode()] = data
            else:
                assert b'name="payload_json"' in head
                body = orjson.loads(data)
        return body, files

    def _store(self, body, files, channel, message_id=None):
        private = bool(body.get("flags", 0) & EPHEMERAL) or channel in self.forced_private
        if message_id:
            private = self.messages[message_id].private
            if self.keeps_old_files:
                files = self.messages[message_id].files | files
        shown = Shown(
            message_id or next(self.ids),
            body.get("components", []),
            private,
            files,
            content=body.get("content") or "",
        )
        self.messages[shown.id], self.channels[shown.id] = shown, channel
        return shown

    def _settle(self, exchange, answer):
        if not exchange.answer.done():
            exchange.answer.set_result(answer)

    async def _callback(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await self._read(request)
        check_callback(body, files)
        kind, data = body["type"], body.get("data") or {}
        if exchange.kind:
            return _error(400, 40060)
        if kind == 7 and exchange.original not in self.messages:
            return _error(404, 10008)
        exchange.kind, exchange.acknowledged_after = kind, time.perf_counter() - exchange.sent_at
        reply = {"interaction": {"id": request.match_info["id"], "type": exchange.payload["type"]}}
        if kind in (4, 5, 7):
            shown = self._store(data, files, exchange.channel, kind == 7 and exchange.original)
            exchange.original, exchange.is_thinking = shown.id, kind == 5
            reply["interaction"]["response_message_id"] = str(shown.id)
            reply["interaction"]["response_message_ephemeral"] = shown.private
            if kind != 5:
                self._settle(exchange, shown)
        elif kind in (8, 9):
            self._settle(exchange, data)
        if "with_response" not in request.query:
            return web.Response(status=204)
        if kind in (4, 7):
            message = self.message_payload(shown, exchange.channel)
            reply["resource"] = {"type": kind, "message": message}
        return _json(reply)

    async def _write(self, request, channel, message_id=None, exchange=None):
        body, files = await self._read(request)
        check_message(body, files)
        if message_id and message_id not in self.messages:
            return _error(404, 10008)
        nonce = body.get("enforce_nonce") and body["nonce"]
        shown = self.nonces.get(nonce) or self._store(body, files, channel, message_id)
        if nonce:
            assert len(nonce) <= 25
            self.nonces[nonce] = shown
        if exchange:
            exchange.is_thinking = False
            if shown.text.startswith(PLEASE_WAIT):
                exchange.told_why_after = time.perf_counter() - exchange.sent_at
            elif shown.text != SEE_BELOW:
                self._settle(exchange, shown)
        return _json(self.message_payload(shown, channel))

    async def _follow_up(self, request):
        """It edits a deferral that is unfinished, and fails after one that has been deleted."""
        exchange = self.exchanges[request.match_info["token"]]
        if exchange.is_thinking or (exchange.kind == 5 and exchange.original not in self.messages):
            return await self._edit_original(request)
        return await self._write(request, exchange.channel, exchange=exchange)

    async def _edit_original(self, request):
        if request.match_info["token"] not in self.exchanges:
            return _error(404, 10015)
        exchange = self.exchanges[request.match_info["token"]]
        return await self._write(request, exchange.channel, exchange.original, exchange)

    async def _delete_original(self, request):
        self.delete(self.messages[self.exchanges[request.match_info["token"]].original])
        return web.Response(status=204)

    async def _edit_follow_up(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        return await self._write(request, exchange.channel, int(request.match_info["message"]))

    async def _post(self, request):
        return await self._write(request, int(request.match_info["channel"]))

    async def _edit(self, request):
        channel, message_id = (int(request.match_info[key]) for key in ("channel", "message"))
        if message_id in self.messages and self.messages[message_id].private:
            return _error(404, 10008)
        return await self._write(request, channel, message_id)

    async def _channel(self, request):
        channel = {"id": request.match_info["channel"], "type": 0, "guild_id": self._last_server}
        return _json(channel | {"name": "cards", "position": 0})

    async def _history(self, request):
        channel = int(request.match_info["channel"])
        return _json([self.message_payload(one, channel) for one in self.history(channel)[::-1]])

    async def _open_dm(self, request):
        user = int((await request.json())["recipient_id"])
        return _json({"id": str(dm_channel(user)), "type": 1, "recipients": [_user(user)]})

    async def _guild(self, request):
        return _json({"id": request.match_info["guild"], "name": "A server"})

    async def _member(self, request):
        return _json({"user": _user(request.match_info["member"]), "roles": [], "flags": 0})

    async def _role(self, request):
        holding = tuple(int(request.match_info[key]) for key in ("guild", "member", "role"))
        (self.roles.add if request.method == "PUT" else self.roles.discard)(holding)
        return web.Response(status=204)

    async def _fetch(self, request):
        shown = self.messages[int(request.match_info["message"])]
        files = [
            {"id": "1", "filename": name, "size": len(data), "url": "", "proxy_url": ""}
            for name, data in shown.files.items()
        ]
        payload = orjson.dumps(self.message_payload(shown, self.channels[shown.id]))
        hosted = payload.replace(b"attachment://", f"http://{self.address}/files/".encode())
        return _json(orjson.loads(hosted) | {"attachments": files})

    async def _delete(self, request):
        self.delete(self.messages[int(request.match_info["message"])])
        return web.Response(status=204)
