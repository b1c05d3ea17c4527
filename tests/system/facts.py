"""Writes facts as Hyperion does."""

DOMAINS = ["invokes", "endpoint"]
SOURCES = ["trace", "iseq"]
CRITERIA = [
    "nonemptyEqSet",
    "nonemptySubSet",
    "nonemptyIntersection",
    "nonemptyEqSeq",
    "nonemptySubSeq",
    "nonemptyCommonSeq",
]

MOCK_MVC = "org/springframework/test/web/servlet/request/MockMvcRequestBuilders"
REST_TEMPLATE = "org/springframework/web/client/RestTemplate"
HTTP_METHOD = "org/springframework/http/HttpMethod"


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def invokes(test, path, number, callee, parameters=(), caller=None):
    caller = caller or test.replace(".", "/") + ":()V"
    values = ", ".join(map(quoted, parameters))
    where = f"{quoted(test)}, {list(path)}, {number}, {quoted(caller)}"
    return f"invokes({where}, 1, 1, [], {quoted(callee)}, [{values}]).\n"


def straight(test, *calls):
    """One path. A call is a callee, or a callee and its parameters."""
    calls = [(call,) if isinstance(call, str) else call for call in calls]
    return "".join(
        invokes(test, [1], number, call[0], call[1:]) for number, call in enumerate(calls)
    )


def get(uri):
    return (f"{MOCK_MVC}:get:(Ljava/lang/String;)V", uri)
