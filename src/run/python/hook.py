"""Runs a Python Actor for firstcall, and reports what it does as the events of ../preload/protocol.ts.

Usage: hook.py TARGET [ARG...], where TARGET is the JSON that ./index.ts writes.
A package that is installed is used as it is, and one that is not gets a stand-in.
Whether a stand-in is to blame for an ending is decided in ./blame.ts.
"""
import sys

del sys.path[0]
import abc, ast, asyncio, contextlib, dis, functools, http.client, importlib.machinery, inspect, json
import logging, os, re, runpy, socket, string, sysconfig, time, traceback, types
from urllib.parse import quote, urlencode, urljoin

SETTINGS = json.loads(os.environ["FIRSTCALL_HOOK"])
TARGET = json.loads(sys.argv[1])
EVENTS = open(SETTINGS["eventsFile"], "a", buffering=1, encoding="utf-8")
LIBRARY_FOLDERS = ("<", __file__, sysconfig.get_path("stdlib") + os.sep)
GATEWAY = (SETTINGS["gatewayPath"], ("127.0.0.1", SETTINGS["gatewayPort"]))
API = "https://api.apify.com/v2"
HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")


class Run:
    has_input = has_request = is_ended = False
    unanswered = 0  # The requests that only a stand-in saw.
    choices = 0  # How often the code went by a made-up result.
    texts = ()  # The input's text values.
    uses = set()
    holders = set()  # The text of each object that was handed a function of the author's, as a graph is its nodes.


def emit(kind, **fields):
    EVENTS.write(json.dumps({"kind": kind, **fields}, default=str) + "\n")


def note_use(use, member, **facts):
    key = (use, member, Run.has_input, Run.has_request, *facts.values())
    if key not in Run.uses:
        Run.uses.add(key)
        emit("stand-in", use=use, member=member, **facts)


def stop():
    emit("stop")
    os._exit(0)


def is_own(file):
    return not file.startswith(LIBRARY_FOLDERS) and not re.search(r"[\\/](site|dist)-packages[\\/]", file)


def frames(stack):
    places = [(frame.filename, frame.lineno, getattr(frame, "colno", None) or 0) for frame in reversed(stack)]
    return [{"file": os.path.abspath(f), "line": line, "column": at + 1} for f, line, at in places if is_own(f)]


def start_request():
    if not Run.has_request:
        emit("first-request")
    Run.has_request = True


def note_request(method, url, body=None):
    """A request that cannot go to the gateway. The run goes on until it needs the answer."""
    start_request()
    emit("request", method=method, url=url, body=body, isUnanswered=True)
    Run.unanswered += 1
    if Run.unanswered >= 20:
        stop()


# Endings


def faithful(error):
    """Marks an error of a stand-in that the real package raises too."""
    error.is_faithful = True
    return error


def error_facts(error):
    if error is None:
        return None
    stack, last = traceback.extract_tb(error.__traceback__), error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    is_raise = bool(last) and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    files, places = [frame.filename for frame in stack], frames(stack)
    if isinstance(error, SyntaxError) and is_own(error.filename or "<"):
        places.insert(0, {"file": os.path.abspath(error.filename), "line": error.lineno, "column": error.offset or 1})
    return dict(
        name=type(error).__name__, classes=[kind.__name__ for kind in type(error).__mro__], message=str(error),
        frames=places, isDeliberate=is_raise and is_own(files[-1]), isFaithful="is_faithful" in vars(error),
        isInHook=[file for file in files if file == __file__ or is_own(file)][-1:] == [__file__],
        isPackageImport=isinstance(error, ImportError) and bool(error.name) and not is_own(error.path or "<"),
        sourceLine=error.text if isinstance(error, SyntaxError) else None,
        context=error_facts(error.__context__))


def end(error=None, is_failure=False, is_thrown=True):
    """Reports the first ending. `error` is the one that is on its way out, or that the code is dealing with."""
    while type(error).__name__.endswith("ExceptionGroup") and hasattr(error, "exceptions"):
        error = error.exceptions[0]
    if not Run.is_ended:
        emit("end", isFailure=is_failure, isThrown=is_thrown, error=error_facts(error), python=sys.version_info[:2])
    Run.is_ended = True


def is_in_finally(place):
    with open(place["file"], "rb") as source:
        blocks = [node.finalbody for node in ast.walk(ast.parse(source.read())) if getattr(node, "finalbody", None)]
    return any(block[0].lineno <= place["line"] <= block[-1].end_lineno for block in blocks)


def note_exit(code, error=None, stack=None):
    places = frames(stack or traceback.extract_stack())
    handled = sys.exc_info()[1]
    handled = handled.__context__ if isinstance(handled, SystemExit) else handled
    if not Run.is_ended:
        emit("exit", frames=places)
        end(error or handled, bool(code), bool(error or handled and places and is_in_finally(places[0])))


def note_ending(error):
    if isinstance(error, SystemExit):
        note_exit(error.code, stack=traceback.extract_tb(error.__traceback__))
    end(error, error is not None)


# The stand-in for any package that is not installed

LOCAL_PACKAGES = re.compile(r"(bs4|lxml|parsel|pandas|polars|numpy|regex|jmespath|dateparser|tenacity|nltk|yarl|furl|"
                            r"uvicorn|hypercorn|flask|fastapi|starlette|mcp|fastmcp|typer|click|fire|pydantic|rich|uvloop)\.")
VISIT = re.compile("(" + "|".join(HTTP_METHODS) + r"|goto|request|open|visit|navigate|a?fetch|a?run|read_\w+|"
                   r"extract_info|parse)$")
SERVICE = re.compile(r"(^|_)a?(run|invoke|stream|kickoff|generate|chat|completions?|crawl|scrape|search|fetch|"
                     r"download|translate)(_|$)")
ERROR_NAME = re.compile(r"\.([A-Z]\w*(Error|Exception|Warning)|Error|Timeout|(errors?|exceptions)\.[A-Z]\w*)$")
DECORATED = (types.FunctionType, type, classmethod, property)
CLIENT = re.compile(r"(Client|Api|API|Loader)(Async)?\(|\b(api_key|token|client_id|credentials)=")
TYPING = ("fill", "type", "send_keys", "press_sequentially", "select_option")


def describe(value, depth=4):
    """A value as text that is the same in every run."""
    if isinstance(value, StandIn):
        return value._text
    if value is None or isinstance(value, (str, int, float)):
        return repr(value)
    if callable(value) or depth == 0:
        return getattr(value, "__name__", "...")
    if isinstance(value, (list, tuple)):
        return "[%s]" % ", ".join(describe(item, depth - 1) for item in value)
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return "{%s}" % ", ".join(f"{key}: {describe(item, depth - 1)}" for key, item in fields.items())


def needs(result, decides=True):
    """A method of StandIn that has to make up a real value."""

    def method(self, *_):
        if Run.has_input and self._is_answer and not Run.unanswered:
            note_request("CALL", self._name, self._text)
        if Run.unanswered or Run.has_request and decides:
            stop()
        note_use("choice" if decides else "text", self._name, isOfInput=any(text in self._text for text in Run.texts),
                 isByAuthor=is_own(sys._getframe(1).f_code.co_filename))
        Run.choices += decides
        if Run.choices > 5000:  # A loop waits for a result that will never change.
            note_use("dead-end", self._name)
            stop()
        return result(self)

    return method


async def ready(value):
    return value


class StandIn:
    """Takes any use. Its text is the expression that made it, so that a request shows what went into it."""

    def __init__(self, name, text=None, is_answer=False):
        vars(self).update(_name=name, _text=(text or name)[:20000], _is_answer=is_answer)

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(f"StandIn has no {name}")
        is_error = ERROR_NAME.search(f"{self._name}.{name}")
        child = error_class(name) if is_error else StandIn(f"{self._name}.{name}", f"{self._text}.{name}", self._is_answer)
        return vars(self).setdefault(name, child)

    def __call__(self, /, *args, **options):
        verb = self._name.rsplit(".", 1)[-1]
        is_class = verb[:1].isupper()
        if len(args) == 1 and not (options or is_class) and isinstance(args[0], DECORATED):
            note_use("given" if verb.endswith(("apply", "map", "run")) else "named", self._name)
            return args[0]  # It is taken for a decorator.
        if args and inspect.iscoroutine(args[0]) and not asyncio._get_running_loop():
            return asyncio.run(args[0])
        given = [describe(arg) for arg in args] + [f"{key}={describe(value)}" for key, value in options.items()]
        has_values = args or any(isinstance(value, (str, list, dict)) for value in options.values())
        note_use("given" if has_values and not is_class else "named", self._name)
        owner = self._text[: -len(verb)]
        if "(" in owner and any(inspect.isroutine(arg) for arg in (*args, *options.values())):
            Run.holders.add(owner)
        text, is_answer = f"{self._text}({', '.join(given)})", self._is_answer or bool(CLIENT.search(self._text))
        if Run.has_input and not is_class:
            self._note_request(verb, text, args, options)
        return (StandInObject if is_class and not args else StandIn)(self._name, text, is_answer)

    def _note_request(self, verb, text, args, options):
        texts = [arg for arg in (*args[:2], options.get("url")) if isinstance(arg, str)]
        url = next((arg for arg in texts if re.match("https?://", arg)), None)
        asks_model = "model" in options and {"messages", "input", "prompt", "contents"} & options.keys()
        if url and VISIT.match(verb):
            body = text if len(args) > 1 or "params" in options else None
            note_request(verb.upper() if verb in HTTP_METHODS else "GET", url, body)
        elif verb in TYPING and Run.unanswered:
            note_request("TYPE", self._name, describe(args))
        elif (SERVICE.search(verb) and "'" in text or asks_model) and not LOCAL_PACKAGES.match(self._name):
            if self._text.startswith(tuple(Run.holders)) and not Run.has_request:  # It would call them, and no service.
                note_use("dead-end", self._name)
                stop()
            note_request("CALL", self._name, text)

    def __getitem__(self, key):
        return StandIn(self._name, f"{self._text}[{describe(key)}]", self._is_answer)

    def __mro_entries__(self, _):
        return (vars(self).setdefault("_class", StandInClass(self._name, (StandInBase,), {"_origin": self._name})),)

    async def __aiter__(self):
        for item in self:
            yield item

    __await__ = lambda self: ready(self).__await__()
    __aenter__ = lambda self: ready(self)
    __aexit__ = lambda *_: ready(False)
    __enter__ = __neg__ = __invert__ = lambda self: self
    __exit__ = __setitem__ = __delitem__ = lambda *_: None
    __hash__ = object.__hash__
    __repr__ = lambda self: f"<StandIn {self._name}>"
    __bool__ = needs(lambda _: True)
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = needs(lambda _: False)
    __len__ = __int__ = __index__ = needs(lambda _: 1)
    __float__ = needs(lambda _: 1.0)
    __iter__ = needs(lambda self: iter([self[0]]))
    __str__ = __format__ = __fspath__ = needs(lambda self: f"<{self._text}>", decides=False)
    __instancecheck__ = __subclasscheck__ = lambda self, value: isinstance(value, StandIn) and bool(value)
    __get_pydantic_core_schema__ = lambda *_: {"type": "any"}


for operator in "add sub mul truediv floordiv mod pow and or xor".split():
    for side in ("", "r"):
        setattr(StandIn, f"__{side}{operator}__", StandIn.__getitem__)


class StandInObject(StandIn):
    """What a class makes of options alone is no container or number, so it is true."""

    __bool__ = lambda self: True


class StandInClass(abc.ABCMeta):
    def __getattr__(cls, name):
        return getattr(StandIn(cls._origin), name)


class StandInBase(metaclass=StandInClass):
    """What the author's class inherits from a package that is not installed."""

    _origin = "class"

    def __init__(self, *args, **options):
        note_use("given", self._origin)
        vars(self).update(options)

    __getattr__ = lambda self, name: getattr(StandIn(self._origin, f"{self._origin}({describe(vars(self), 2)})"), name)
    __init_subclass__ = classmethod(lambda cls, **_: None)
    __class_getitem__ = classmethod(lambda cls, _: cls)


class PartialStandIn:
    """The base of a stand-in that is written out here. What it leaves out is a StandIn."""

    _name = "apify"

    def __init__(self, **fields):
        vars(self).update(fields)

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(f"StandIn has no {name}")
        note_use("named", f"{self._name}.{name}")
        return StandIn(f"{self._name}.{name}")

    __class_getitem__ = classmethod(lambda cls, _: cls)
    __get_pydantic_core_schema__ = classmethod(lambda *_: {"type": "any"})
    __enter__ = lambda self: self
    __exit__ = lambda *_: None
    __aenter__ = lambda self: ready(self)
    __aexit__ = lambda *_: ready(None)


class StandInField(PartialStandIn):
    def __init__(self, default=..., **rules):
        self.rules = {"default": default, **rules}


def validator(*names, mode="after", **_):
    def mark(function):
        getattr(function, "__func__", function).validates = (names, mode)
        return function

    return mark


class StandInModel(StandInBase):
    """Fills a pydantic model and runs its validators. It converts no value."""

    _origin, _validators, _declaration, model_fields = "pydantic", {}, "", {}

    def __init_subclass__(cls, **_):
        own = vars(cls)
        names = cls.__annotations__ if sys.version_info >= (3, 10) else own.get("__annotations__", ())
        values = {name: own.get(name, ...) for name in names if not name.startswith("_")}
        fields = {name: value if type(value) is StandInField else StandInField(value) for name, value in values.items()}
        functions = {name: getattr(value, "__func__", value) for name, value in own.items()}
        cls.model_fields = {**cls.model_fields, **fields}
        declared = [(names[name], list(field.rules)) for name, field in fields.items()]
        settings = re.findall(r"(\w+)(?:=|: )", describe(own.get("model_config"))) + ["Config"] * ("Config" in own)
        cls._declaration += f" {declared} {settings}"
        marked = {name: check for name, check in functions.items() if inspect.isfunction(check) and hasattr(check, "validates")}
        cls._validators = {**cls._validators, **marked}

    def __init__(self, **given):
        note_use("model", "pydantic.BaseModel", declaration=self._declaration)
        checks = [(check, *check.validates) for check in self._validators.values()]
        for check in [check for check, names, mode in checks if not names and mode == "before"]:
            given = check(type(self), given)
        spelled = lambda name: str(name).replace("_", "").lower()
        values = {spelled(key): value for key, value in given.items()}
        for name, field in self.model_fields.items():
            rules = field.rules
            value = values.get(spelled(rules.get("alias", name)), values.get(spelled(name), ...))
            if value is ...:
                value = rules["default_factory"]() if "default_factory" in rules else rules["default"]
            else:
                for check in [check for check, names, _ in checks if name in names]:
                    info = PartialStandIn(data=vars(self), field_name=name)
                    value = check(*(type(self), value, info)[: check.__code__.co_argcount])
            if value is ... and Run.has_input:
                note_use("refusal", "pydantic.BaseModel")
                raise faithful(ValueError(f"1 validation error for {type(self).__name__}: {name}: Field required"))
            size = len(value) if isinstance(value, (str, list)) else value
            low, high = rules.get("ge", rules.get("min_length", size)), rules.get("le", rules.get("max_length", size))
            if isinstance(size, (int, float)) and not low <= size <= high:
                note_use("choice", "pydantic.Field", isOfInput=True)
            vars(self)[name] = value
        for check in [check for check, names, mode in checks if not names and mode == "after"]:
            check(self)

    model_validate = parse_obj = classmethod(lambda cls, given, **_: cls(**given))
    model_dump = dict = lambda self, exclude=(), **_: {key: value for key, value in vars(self).items() if key not in exclude}
    model_dump_json = lambda self, **_: json.dumps(vars(self), default=describe)


class StandInProgress(PartialStandIn):
    def __init__(self, iterable=(), *_, **__):
        self.iterable = iterable

    __iter__ = lambda self: iter(self.iterable)
    __getattr__ = lambda self, name: getattr(StandIn("rich"), name)


# HTTP: every client, real or not, talks to the gateway

HttpError = type("StandInHttpError", (OSError,), {})
Refusal, StatusError = (type(name, (HttpError,), {}) for name in ("StandInRefusal", "StandInStatusError"))


@functools.lru_cache(None)
def error_class(name):
    base = Warning if name.endswith("Warning") else Exception
    return type(name, (base,), {"__getattr__": StandInClass.__getattr__, "_origin": name})


def gateway_socket():
    if os.name == "nt":
        return socket.create_connection(GATEWAY[1])
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(GATEWAY[0])
    return connection


def begin_request(method, url, headers=None, body=None):
    """Sends a request at once, which keeps the order, and gives a function that waits for the answer."""
    if not re.match(r"https?://[^/]", url, re.I):
        raise faithful(Refusal(f"Request URL {url!r} is missing an 'http://' or 'https://' protocol or a host."))
    start_request()
    connection = http.client.HTTPConnection("gateway")
    connection.sock = gateway_socket()
    headers = {str(key).title(): str(value).encode() for key, value in dict(headers or {}).items() if value is not None}
    connection.request(method, quote(url.split("#")[0], string.punctuation), body.encode() if isinstance(body, str) else body,
                       {**headers, "Accept-Encoding": "identity"})

    def finish(redirects=10):
        try:
            with contextlib.closing(connection), connection.getresponse() as answer:
                status, content = answer.status, answer.read()
        except (OSError, http.client.HTTPException):
            raise faithful(Refusal(f"Failed to connect to {url}")) from None
        if "Set-Cookie" in answer.headers or status == 403:  # The real one keeps cookies, and a site may tell the two apart.
            emit("gap", what="the real HTTP client")
        if status in (301, 302, 303, 307, 308) and redirects:
            again = (method, body) if status > 303 else ("GET", None)
            return begin_request(again[0], urljoin(url, answer.headers["Location"]), None, again[1])(redirects - 1)
        return StandInResponse(
            url=url, status_code=status, status=status, headers=answer.headers, content=content, reason=answer.reason,
            text=content.decode(answer.headers.get_content_charset() or "utf-8", "replace"),
            reason_phrase=answer.reason, ok=status < 400, is_success=status < 300, is_error=status >= 400)

    return finish


def in_thread(function):
    return asyncio.get_running_loop().run_in_executor(None, function)


class StandInResponse(PartialStandIn):
    _name = "the HTTP client.Response"
    json = lambda self, **_: json.loads(self.content)

    def raise_for_status(self):
        if self.is_error:
            error = faithful(StatusError(f"{self.status} {self.reason} for url: {self.url}"))
            error.response, error.status, error.message = self, self.status, self.reason
            raise error
        return self


class StandInClient(PartialStandIn):
    _name = "the HTTP client.Session"
    request = lambda self, *args, **options: self.begin(*args, **options)()
    close = aclose = mount = lambda *_: StandInObject("nothing")  # It may be awaited or not.

    def __init__(self, base_url="", *, headers=None, params=None, **_):
        self.base_url, self.headers, self.params, self.proxies = base_url, dict(headers or {}), dict(params or {}), {}

    def begin(self, method, url, params=None, data=None, headers=None, content=None, **options):
        note_use("named", self._name)
        url, headers = str(url), {"Accept": "*/*", **self.headers, **(headers or {})}
        if self.base_url and "://" not in url:
            url = f"{str(self.base_url).rstrip('/')}/{url.lstrip('/')}"
        pairs = [*self.params.items(), *(params.items() if isinstance(params, dict) else params or ())]
        query = urlencode([pair for pair in pairs if pair[1] is not None], doseq=True)
        if options.get("json") is not None:
            content, headers["Content-Type"] = json.dumps(options["json"]), "application/json"
        elif isinstance(data, dict):
            content, headers["Content-Type"] = urlencode(data, doseq=True), "application/x-www-form-urlencoded"
        if options.get("auth") or options.get("cookies") or options.get("files"):
            emit("gap", what="the real HTTP client")
        url += ("&" if "?" in url else "?") + query if query else ""
        return begin_request(method.upper(), url, headers, content or data)

    def shortcut(self, method, url, *args, **options):
        return self.request(method, url, **dict(zip(["params" if method == "get" else "data"], args)), **options)


for method in HTTP_METHODS:
    setattr(StandInClient, method, functools.partialmethod(StandInClient.shortcut, method))


class StandInAsyncClient(StandInClient):
    async def request(self, *args, **options):
        return await in_thread(self.begin(*args, **options))


class StandInAiohttpSession(StandInClient):
    def request(self, *args, **options):
        async def answer(_=None):
            response = await in_thread(self.begin(*args, **options))
            text, parse = response.text, response.json
            response.text, response.json = lambda *_, **__: ready(text), lambda **_: ready(parse())
            response.read = lambda: ready(response.content)
            return response

        return type("StandInRequest", (PartialStandIn,), {"__await__": lambda _: answer().__await__(), "__aenter__": answer})()


HTTP_CLIENT = {name: value for names, value in [
    *((method, getattr(StandInClient(), method)) for method in (*HTTP_METHODS, "request")),
    ("Client Session session", StandInClient),
    ("AsyncClient AsyncSession", StandInAsyncClient),
    ("ClientSession", StandInAiohttpSession),
    ("RequestException ClientError RequestsError HTTPError", HttpError),
    ("RequestError TransportError NetworkError ConnectError ConnectionError", Refusal),
    ("ClientConnectionError ClientConnectorError ClientOSError", Refusal),
    ("HTTPStatusError ClientResponseError", StatusError),
    ("JSONDecodeError", json.JSONDecodeError),
] for name in names.split()}


def redirect_connections(module):
    def connect(self):
        self.sock, self.is_verified, self.proxy_is_verified = gateway_socket(), True, True

    module.HTTPConnection.connect = module.HTTPSConnection.connect = connect


def put_whole_url(self, method, url, *args, put_request=http.client.HTTPConnection.putrequest, **options):
    start_request()
    host, port = (self._tunnel_host, self._tunnel_port) if self._tunnel_host else (self.host, self.port)
    origin = f"{'https' if self.default_port == 443 else 'http'}://{host}" + f":{port}" * (port != self.default_port)
    put_request(self, method, origin + url if url.startswith("/") else url, *args, **options)


def redirect_httpx(httpx):
    def begin(request):
        if request.url.scheme not in ("http", "https"):
            raise httpx.UnsupportedProtocol("Request URL is missing an 'http://' or 'https://' protocol.")
        request.headers.pop("transfer-encoding", None)
        return functools.partial(answer, begin_request(request.method, str(request.url), request.headers, request.read() or None))

    def answer(finish):
        try:
            response = finish(redirects=0)
        except Refusal as error:
            raise faithful(httpx.ConnectError(str(error))) from None
        return httpx.Response(response.status, headers=response.headers.items(), stream=httpx.ByteStream(response.content))

    async def handle_async_request(_, request):
        await request.aread()
        return await in_thread(begin(request))

    httpx.HTTPTransport.handle_request = lambda _, request: begin(request)()
    httpx.AsyncHTTPTransport.handle_async_request = handle_async_request


def redirect_aiohttp(aiohttp):
    writer = aiohttp.http_writer.StreamWriter
    write_headers = writer.write_headers

    async def create_connection(self, request, *_):
        _, protocol = await self._loop.create_connection(self._factory, sock=gateway_socket())
        protocol.origin = str(request.url.origin())
        return protocol

    def write_whole_url(self, line, headers):
        if hasattr(self._protocol, "origin"):
            start_request()
            line = line.replace(" /", f" {self._protocol.origin}/", 1)
        return write_headers(self, line, headers)

    aiohttp.TCPConnector._create_connection, writer.write_headers = create_connection, write_whole_url


# The Apify SDK and Crawlee


def watched(method, is_whole):
    def watch(self, *args):
        emit("read-all") if is_whole else emit("read", key=str(args[0]))
        return method(self, *args)

    return watch


WatchedInput = type("dict", (dict,), {
    **{name: watched(getattr(dict, name), False) for name in "__getitem__ __contains__ get pop setdefault".split()},
    **{name: watched(getattr(dict, name), True) for name in "__iter__ keys items values copy".split()},
})


def hand_over(value):
    if not isinstance(value, dict) or type(value) is WatchedInput:
        return value
    Run.has_input, Run.texts = True, re.findall(r"'([^']{2,})'", describe(value))
    emit("input")
    if TARGET["usesPydantic"]:  # It reads a dict without calling its methods.
        emit("read-all")
    return WatchedInput(value)


class StandInDataset(PartialStandIn):
    get_data = lambda self, **_: ready(PartialStandIn(items=list(self.rows), count=len(self.rows), total=len(self.rows)))

    async def push_data(self, data, *_, **__):
        for row in data if isinstance(data, list) else [data] * bool(data):
            # JSON has no NaN, which Python writes all the same.
            self.rows.append(json.loads(json.dumps(row, default=str), parse_constant=lambda _: None))
            if self.name is None:
                emit("row", row=self.rows[-1])


class StandInStore(PartialStandIn):
    async def get_value(self, key, default_value=None):
        if key == "INPUT" and self.name is None:
            with open(os.environ["APIFY_LOCAL_STORAGE_DIR"] + "/key_value_stores/default/INPUT.json", "rb") as file:
                return hand_over(json.load(file))
        return self.values.get(key, default_value)

    async def set_value(self, key, value, content_type=None):
        self.values[key] = value
        if self.name is None and value is not None:
            emit("record", key=key)


class StandInCrawlRequest(PartialStandIn):
    _name = "crawlee.Request"

    @classmethod
    def from_url(cls, url, *, method="GET", label=None, user_data=None, headers=None, payload=None, unique_key=None, **_):
        if not re.match(r"\s*https?://[^/]", str(url), re.I):
            raise faithful(ValueError(f"Input should be a valid URL: {url!r}"))
        return cls(url=str(url), loaded_url=str(url), method=method, label=label, user_data=dict(user_data or {}),
                   headers=headers or {}, payload=payload, unique_key=unique_key or str(url), retry_count=0, crawl_depth=0)


class StandInQueue(PartialStandIn):
    async def add_request(self, request, **_):
        if isinstance(request, str) and not re.match("https?://", request):
            note_use("choice", "crawlee.Request", isOfInput=True)  # Some versions raise here, and some skip it.
        request = StandInCrawlRequest.from_url(request) if isinstance(request, str) else request
        if request.unique_key not in self.seen:
            self.seen.add(request.unique_key)
            self.waiting.append(request)

    async def add_requests(self, requests, **_):
        for request in requests or ():
            await self.add_request(request)

    add_requests_batched = add_requests
    fetch_next_request = lambda self: ready(self.waiting.pop(0) if self.waiting else None)
    is_empty = is_finished = lambda self: ready(not self.waiting)
    mark_request_as_handled = reclaim_request = lambda *_, **__: ready(None)


@functools.lru_cache(None)
def storage(kind, name=None):
    return kind(id=name or "default", name=name, rows=[], values={}, waiting=[], seen=set())


def opener(kind, path):
    async def open_storage(*_, id=None, name=None, alias=None, **__):
        if id not in (None, "default"):  # Another run's storage is on the platform.
            note_request("GET", f"{API}/{path}/{id}")
            stop()
        return storage(kind, name or alias) if name or alias else storage(kind)

    kind.open = staticmethod(open_storage)
    return open_storage


class StandInCrawler(PartialStandIn):
    """Asks for its pages. Its handlers need a parser or a browser, so the run stops where one would be called."""

    _name, has_error_handler = "crawlee.Crawler", False

    def __init__(self, *_, request_manager=None, **__):
        self.queue, self.router, self.log = request_manager or storage(StandInQueue), StandIn("crawlee.router"), ACTOR.log
        self.add_requests = self.queue.add_requests

    def error_handler(self, handler):
        self.has_error_handler = True

    failed_request_handler = error_handler

    async def run(self, requests=None, **_):
        await self.add_requests(requests)
        pages, self.queue.waiting = self.queue.waiting, []
        for finish in [begin_request(page.method, page.url, {"Accept": "text/html"}, page.payload) for page in pages[:20]]:
            with contextlib.suppress(Refusal):
                if finish().ok:
                    stop()
        if pages and self.has_error_handler:
            stop()
        return PartialStandIn(requests_total=len(pages), requests_finished=0, requests_failed=len(pages))


def when_active(method):
    @functools.wraps(method)
    async def checked(self, *args, **options):
        if not self.is_active:
            raise faithful(RuntimeError("The _ActorType is not active. Use it within the async context."))
        return await method(self, *args, **options)

    return checked


class StandInActor(PartialStandIn):
    """Follows `_ActorType` of the SDK 4.0.2, as it behaves on the platform, and takes the arguments of earlier versions."""

    _name, is_active, exit_code, status_message = "apify.Actor", False, 0, None
    log = logging.getLogger("apify")
    configuration = config = PartialStandIn(
        headless=True, is_at_home=True, token="stand-in", meta_origin="API",
        actor_id="local", actor_run_id="local", user_id="local",
        user_is_paying=True, memory_mbytes=4096, timeout_at=None, max_total_charge_usd=None, max_paid_dataset_items=None,
        default_dataset_id="default", default_key_value_store_id="default", web_server_port=4321, standby_port=4321)
    __call__ = lambda self, *_, **options: vars(self).update(options) or self
    is_at_home = lambda self: True
    on = off = lambda self, event, listener=None: listener
    new_client = lambda self, **_: StandInApifyClientAsync()
    apify_client = property(new_client)
    open_dataset = when_active(opener(StandInDataset, "datasets"))
    open_key_value_store = when_active(opener(StandInStore, "key-value-stores"))
    open_request_queue = when_active(opener(StandInQueue, "request-queues"))
    get_input = when_active(lambda self: storage(StandInStore).get_value("INPUT"))
    get_value = when_active(lambda self, *args, **options: storage(StandInStore).get_value(*args, **options))
    set_value = when_active(lambda self, *args, **options: storage(StandInStore).set_value(*args, **options))

    async def __aenter__(self):
        if self.is_active:
            raise faithful(RuntimeError("The Actor was already initialized!"))
        self.is_active = True
        self.log.setLevel(logging.INFO)
        self.log.addHandler(logging.StreamHandler())
        return self

    init = __aenter__

    async def __aexit__(self, kind, error, trace):
        if not self.is_active or error and not isinstance(error, (Exception, SystemExit)):
            return
        note_ending(error)
        if isinstance(error, SystemExit):
            self.exit_code = error.code if isinstance(error.code, int) else int(error.code is not None)
        elif error:
            self.log.error("Actor failed with an exception", exc_info=error)
            self.exit_code = self.exit_code or 91
        if self.status_message is not None:
            await self.set_status_message(self.status_message)
        self.is_active = False
        sys.exit(self.exit_code)

    async def exit(self, *args, exit_code=0, status_message=None, exception=None, **options):
        if args or options.keys() - {"event_listeners_timeout", "event_listeners_timeout_secs", "cleanup_timeout"}:
            raise faithful(TypeError("Actor.exit() and Actor.fail() take a message only as status_message="))
        if not self.is_active and not Run.is_ended:
            raise faithful(RuntimeError("The _ActorType is not active. Use it within the async context."))
        note_exit(exit_code, exception)
        self.exit_code, self.status_message = exit_code, status_message
        await self.__aexit__(None, exception, None)

    fail = functools.partialmethod(exit, exit_code=1)

    @when_active
    async def push_data(self, data, charged_event_name=None):
        await storage(StandInDataset).push_data(data)
        return await self.charge(charged_event_name, len(data) if isinstance(data, list) else int(bool(data)))

    @when_active
    async def charge(self, event_name, count=1):
        if event_name and count:
            emit("charge", event=event_name, count=count)
        return PartialStandIn(event_charge_limit_reached=False, charged_count=count, chargeable_within_limit={})

    @when_active
    async def set_status_message(self, status_message, *, is_terminal=None):
        emit("status", message=str(status_message))

    @when_active
    async def call(self, actor_id=None, run_input=None, **options):
        body = json.dumps(options.get("task_input", run_input), default=describe)
        note_request("POST", f"{API}/acts/{actor_id or options.get('task_id') or options.get('target_actor_id')}/runs", body)
        stop()

    start = call_task = metamorph = call

    @when_active
    async def create_proxy_configuration(self, *, actor_proxy_input=None, proxy_urls=None, **_):
        if actor_proxy_input is not None and not actor_proxy_input.get("useApifyProxy"):
            proxy_urls = actor_proxy_input.get("proxyUrls")
            if not proxy_urls:
                return None
        url = proxy_urls[0] if proxy_urls else f"http://auto:local@127.0.0.1:{SETTINGS['gatewayPort']}"
        return PartialStandIn(_name="apify.ProxyConfiguration", new_url=lambda *_, **__: ready(url))


class StandInApifyClientAsync(PartialStandIn):
    """Serves the run's own storages, as code that does without the SDK uses them."""

    __init__ = lambda self, *_, **__: None
    __getattr__ = lambda self, name: getattr(StandIn("apify_client", "ApifyClient()"), name)
    settle = staticmethod(lambda coroutine: coroutine)

    def dataset(self, dataset_id):
        push = lambda items: self.settle(storage(StandInDataset).push_data(items))
        return PartialStandIn(push_items=push) if dataset_id == "default" else self.__getattr__("dataset")(dataset_id)

    def key_value_store(self, key_value_store_id):
        async def get_record(key):
            return {"key": key, "value": await storage(StandInStore).get_value(key)}

        if key_value_store_id != "default":
            return self.__getattr__("key_value_store")(key_value_store_id)
        return PartialStandIn(
            get_record=lambda key: self.settle(get_record(key)),
            set_record=lambda *args, **options: self.settle(storage(StandInStore).set_value(*args, **options)))


class StandInApifyClient(StandInApifyClientAsync):
    @staticmethod
    def settle(coroutine):
        try:
            coroutine.send(None)
        except StopIteration as done:
            return done.value


def watch_sdk(module):
    """The installed SDK keeps its own storage, so only the input's reads and the ending are added."""
    actor = module._ActorType
    get_input, leave = actor.get_input, actor.__aexit__

    async def watched_input(self):
        return hand_over(await get_input(self))

    def watched_leave(self, exc_type=None, exc_value=None, exc_traceback=None):
        is_block_end = sys._getframe(1).f_code.co_name not in ("exit", "fail") or is_own(sys._getframe(1).f_code.co_filename)
        note_ending(exc_value) if is_block_end else note_exit(getattr(self, "exit_code", 1), exc_value)
        return leave(self, exc_type, exc_value, exc_traceback)

    actor.get_input, actor.__aexit__ = watched_input, watched_leave


# Imports

ACTOR = StandInActor()
STORAGES = dict(Request=StandInCrawlRequest, Dataset=StandInDataset, KeyValueStore=StandInStore, RequestQueue=StandInQueue)
WRITTEN_OUT = {
    **dict.fromkeys(("httpx", "aiohttp", "impit"), HTTP_CLIENT),
    **dict.fromkeys(("requests", "curl_cffi"), {**HTTP_CLIENT, "HTTPError": StatusError}),
    "apify": {"Actor": ACTOR, "ActorLogFormatter": logging.Formatter, **STORAGES},
    "apify_client": {"ApifyClient": StandInApifyClient, "ApifyClientAsync": StandInApifyClientAsync},
    "crawlee": STORAGES,
    "pydantic": dict(BaseModel=StandInModel, Field=StandInField, ValidationError=ValueError,
                     field_validator=validator, model_validator=validator),
    "tqdm": {"tqdm": StandInProgress},
}
PATCHES = {"apify._actor": watch_sdk}
if not SETTINGS["isLive"]:
    PATCHES.update({"httpx": redirect_httpx, "aiohttp": redirect_aiohttp, "urllib3.connection": redirect_connections})


def member(module, name):
    package, *path = module.split(".")
    if package == "crawlee" and name.endswith("Crawler"):
        return StandInCrawler
    if package in WRITTEN_OUT and name in ("exceptions", "requests", "client_exceptions"):
        return importlib.import_module(f"{module}.{name}")
    if package == "typing_extensions" and hasattr(sys.modules.get("typing"), name):
        return getattr(sys.modules["typing"], name)
    if name == "__all__":  # The names that `import *` would bring are not known.
        emit("gap", what=package)
        return []
    if name in WRITTEN_OUT.get(package, ()) and "web" not in path:
        return WRITTEN_OUT[package][name]
    if package == "pydantic" and name in ("validator", "root_validator", "validate_call"):  # These are not run.
        emit("gap", what=package)
    if not name.startswith("_"):
        note_use("named", f"{module}.{name}")
    return getattr(StandIn(module), name)


class StandInFinder:
    """Comes last, so it is asked only for what is not installed. A library's optional import still fails."""

    def find_spec(self, name, path=None, target=None):
        frame = sys._getframe(1)
        while frame.f_back and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        parent = sys.modules.get(name.rpartition(".")[0])
        is_no_package = name in TARGET["ownModules"] or name in getattr(sys, "stdlib_module_names", ())
        is_missing_package = not (parent or is_no_package) and is_own(frame.f_code.co_filename)
        if is_missing_package or getattr(parent, "__loader__", None) is self:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)

    create_module = lambda self, spec: None

    def exec_module(self, module):
        module.__getattr__ = functools.lru_cache(None)(functools.partial(member, module.__name__))
        module.__version__ = "0"
        if module.__name__ in ("apify", "apify_client") and not is_installed("apify"):
            os.environ.update(APIFY_IS_AT_HOME="1", APIFY_TOKEN=os.environ.get("APIFY_TOKEN", "stand-in"))
            for name in ("DEFAULT_DATASET_ID", "DEFAULT_KEY_VALUE_STORE_ID"):
                os.environ.update({f"APIFY_{name}": "default", f"ACTOR_{name}": "default"})


is_installed = importlib.machinery.PathFinder.find_spec


class PatchingFinder:
    def find_spec(self, name, path=None, target=None):
        spec = is_installed(name, path) if name in PATCHES else None
        if spec and spec.loader:
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (load(module), PATCHES[name](module))
            return spec


def audit(event, args):
    if event in ("subprocess.Popen", "os.system") and not SETTINGS["isLive"]:
        emit("gap", what="the image's programs")
    elif event in ("socket.connect", "socket.sendto", "socket.getaddrinfo") and not SETTINGS["isLive"]:
        address = args[:2] if event == "socket.getaddrinfo" else args[1]
        is_lookup_of_self = event == "socket.getaddrinfo" and address[0] in (None, "", "localhost", "127.0.0.1", "0.0.0.0")
        is_inside = str(address).startswith(SETTINGS["workspace"]) or address in GATEWAY
        if not (is_lookup_of_self or is_inside or sys._getframe(1).f_code.co_name.endswith("socketpair")):
            start_request()
            emit("connect", address=":".join(map(str, address[:2])) if isinstance(address, tuple) else str(address))
            raise faithful(ConnectionRefusedError(111, "Connection refused"))
    elif event in ("open", "os.remove", "os.rename") and isinstance(args[0], (str, os.PathLike)):
        is_write = event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write or re.search(r"(^|[\\/])\.env[^\\/]*$|\.env$", str(args[0])):
            path = os.path.join(os.path.realpath(args[0]), "")
            if is_write and path.startswith(tuple(os.path.join(folder, "") for folder in SETTINGS["readOnly"])):
                emit("write-refused", path=path[:-1])
                raise PermissionError(13, "firstcall does not let a run write here", path[:-1])
            if not is_write and not path.startswith(os.path.join(SETTINGS["workspace"], "")):
                raise FileNotFoundError(2, "firstcall does not let a run read this env file", path[:-1])


def shortened(sleep):
    """Waits shrink in proportion, and are not dropped, so that a watchdog still fires last."""
    return lambda delay, *args, **options: sleep(delay / 200 if Run.has_request else delay, *args, **options)


def main():
    if not SETTINGS["isLive"]:
        redirect_connections(http.client)
        http.client.HTTPConnection.putrequest = put_whole_url
    if SETTINGS["skipsWaits"]:
        time.sleep, asyncio.sleep = shortened(time.sleep), shortened(asyncio.sleep)
    sys.meta_path[:] = [PatchingFinder(), *sys.meta_path, StandInFinder()]
    start = "." if "module" in TARGET else os.path.dirname(TARGET["file"])
    sys.path[:0] = [os.path.abspath(folder) for folder in (start, *TARGET["importPaths"])]
    del sys.argv[1]
    sys.addaudithook(audit)
    try:
        if "module" in TARGET:
            runpy.run_module(TARGET["module"], run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(os.path.abspath(TARGET["file"]), run_name="__main__")
    except BaseException as error:
        note_ending(error)
        raise
    end()


main()
