"""Which calls are requests, and which URIs are one endpoint."""

import json

import pytest

from facts import HTTP_METHOD, MOCK_MVC, REST_TEMPLATE, get, invokes, straight

STRING, URI = "Ljava/lang/String;", "Ljava/net/URI;"
PUT = f"{HTTP_METHOD}.PUT"
TEST_TEMPLATE = "org/springframework/boot/test/web/client/TestRestTemplate"
ENTITY = "org/springframework/http/RequestEntity"
WEB_CLIENT = "org/springframework/test/web/reactive/server/WebTestClient"
BUILDER = "java/net/http/HttpRequest$Builder"
CREATE = (f"java/net/URI:create:({STRING}){URI}", "/x")
BUILD = f"{BUILDER}:build:()V"
VERBS = ["get", "post", "put", "patch", "delete", "head", "options"]
TEMPLATE_METHODS = {
    "getForObject": "GET",
    "getForEntity": "GET",
    "headForHeaders": "HEAD",
    "postForLocation": "POST",
    "postForObject": "POST",
    "postForEntity": "POST",
    "put": "PUT",
    "patchForObject": "PATCH",
    "delete": "DELETE",
    "optionsForAllow": "OPTIONS",
}

# The calls of a test, and the method of the one request for /x that they make, if any.
CASES = [
    *(([(f"{MOCK_MVC}:{verb}({STRING})V", "/x")], verb.upper()) for verb in VERBS),
    ([(f"{MOCK_MVC}:request:(L{HTTP_METHOD};{STRING})V", PUT, "/x")], "PUT"),
    ([CREATE, (f"{MOCK_MVC}:request:({STRING}{URI})V", "put", "Object[4]")], "PUT"),
    ([(f"{MOCK_MVC}:multipart:({STRING})V", "/x")], "POST"),
    ([(f"{MOCK_MVC}:multipart:(L{HTTP_METHOD};{STRING})V", PUT, "/x")], "PUT"),
    ([(f"{MOCK_MVC}:asyncDispatch:()V", "/x")], None),
    *(
        ([(f"{owner}:{name}:({STRING})V", "/x")], method)
        for owner in (REST_TEMPLATE, TEST_TEMPLATE)
        for name, method in TEMPLATE_METHODS.items()
    ),
    ([(f"{REST_TEMPLATE}:exchange:({STRING})V", "/x", PUT)], "PUT"),
    ([(f"{REST_TEMPLATE}:execute:({URI})V", "/x", PUT)], "PUT"),
    ([(f"{REST_TEMPLATE}:exchange:({STRING})V", "/x", "Object[7]")], None),
    ([(f"{REST_TEMPLATE}:getInterceptors:()V", "/x")], None),
    (
        [
            CREATE,
            (f"{ENTITY}:post:({URI})V", "Object[1]"),
            (f"{TEST_TEMPLATE}:exchange:(L{ENTITY};)V", "Object[2]"),
        ],
        "POST",
    ),
    (
        [
            CREATE,
            (
                f"{ENTITY}:<init>:(Ljava/lang/Object;L{HTTP_METHOD};{URI})V",
                "body",
                PUT,
                "Object[1]",
            ),
            (f"{REST_TEMPLATE}:exchange:(L{ENTITY};)V", "Object[2]"),
        ],
        "PUT",
    ),
    *(
        (
            [f"{WEB_CLIENT}:{verb}:()V", (f"{WEB_CLIENT}$UriSpec:uri:({STRING})V", "/x")],
            verb.upper(),
        )
        for verb in VERBS
    ),
    (
        [
            (f"{WEB_CLIENT}:method:()V", PUT),
            (f"{WEB_CLIENT}$RequestBodyUriSpec:uri:({URI})V", "/x"),
        ],
        "PUT",
    ),
    ([(f"{WEB_CLIENT}$UriSpec:uri:({STRING})V", "/x")], None),
    ([("io/restassured/RestAssured:get:()V", "/x")], "GET"),
    ([("io/restassured/specification/RequestSpecification:patch:()V", "/x")], "PATCH"),
    ([("io/restassured/specification/RequestSender:request:()V", "Method.HEAD", "/x")], "HEAD"),
    ([("io/restassured/path/json/JsonPath:get:()V", "/x")], None),
    ([CREATE, (f"java/net/http/HttpRequest:newBuilder:({URI})V", URI), BUILD], "GET"),
    (
        [
            "java/net/http/HttpRequest:newBuilder:()V",
            (f"{BUILDER}:POST:()V", "body"),
            CREATE,
            (f"{BUILDER}:uri:({URI})V", "Object[3]"),
            BUILD,
        ],
        "POST",
    ),
    (
        [
            ("java/net/http/HttpRequest:newBuilder:()V", "/x"),
            (f"{BUILDER}:method:()V", "PATCH"),
            BUILD,
        ],
        "PATCH",
    ),
]


def endpoints(project):
    rows = project.rows("query", "endpoint(Test, _, Method, URI)")
    return [(row["Test"], row["Method"], row["URI"]) for row in rows]


def test_every_client_of_the_table_is_known(project):
    names = [f"t{number:02}" for number in range(len(CASES))]
    project.load_facts(
        "".join(straight(name, *case[0]) for name, case in zip(names, CASES, strict=True))
    )
    expected = [(name, case[1], "/x") for name, case in zip(names, CASES, strict=True) if case[1]]
    assert endpoints(project) == expected


def test_a_request_is_followed_along_each_path_and_counted_once(project):
    uri = f"{WEB_CLIENT}$UriSpec:uri:({STRING})V"
    outer = f"{TEST_TEMPLATE}:delete:({STRING})V"
    project.load_facts(
        invokes("t", [1], 1, f"{WEB_CLIENT}:get:()V")
        + invokes("t", [1, 1], 1, f"{WEB_CLIENT}:put:()V")
        + invokes("t", [1, 1], 2, uri, ["/first"])
        + invokes("t", [1, 2], 1, uri, ["/second"])
        + invokes("t", [1, 2], 2, outer, ["/third"])
        + invokes("t", [1, 2], 3, f"{REST_TEMPLATE}:delete:()V", ["http://host/third"], outer)
    )
    assert endpoints(project) == [
        ("t", "PUT", "/first"),
        ("t", "GET", "/second"),
        ("t", "DELETE", "/third"),
    ]


def test_users_extend_the_table(project):
    project.load_facts(
        straight(
            "t",
            ("com/acme/Api:fetchAll:()V", "token", "/a"),
            ("com/acme/Api:send:()V", "/b", "Verb.POST"),
            ("com/acme/Api:deleteOne:()V", "/c"),
        )
    )
    rules = [
        {"class": "com.acme.Api", "name": "fetch*", "method": "get", "uri": 1},
        {"class": "com/acme/*", "name": "send", "method": 1, "uri": 0},
        {"class": "com/acme/*", "name": "delete*", "uri": 0},
    ]
    project.write("testkin.json", json.dumps({"calls": {"endpoints": rules}}))
    assert endpoints(project) == [("t", "GET", "/a"), ("t", "POST", "/b"), ("t", "DELETE", "/c")]
    for change, message in [({"method": "FETCH"}, "an HTTP method"), ({"url": 0}, "is written")]:
        project.write("testkin.json", json.dumps({"calls": {"endpoints": [rules[0] | change]}}))
        assert message in project.refuses("similar")


def names_of(project, uris, *options):
    """The endpoint that each URI counts as."""
    project.load_facts("".join(straight(test, *map(get, uris)) for test in "ab"))
    row = project.rows("similar", "--domain=endpoint", "--witnesses", *options)[0]
    return [name.removeprefix("GET ") for name in row["min_witness1"].split(", ")]


def test_the_first_pattern_that_matches_names_the_endpoint(project):
    uris = ["/pets/1", "/pets/x", "/owners/22", "/other"]
    assert names_of(project, uris) == uris
    lines = ['rest_api_regex("^/pets/\\d$").', '%rest_api_regex("^/other").']
    lines += ['rest_api_regex("^/pets/").', "rest_api_regex('^/owners/\\\\d+$')."]
    project.write("list.pl", "\ufeff" + "\r\n".join(lines))
    expected = ["^/pets/\\d$", "^/pets/", "^/owners/\\d+$", "/other"]
    assert names_of(project, uris, "--uri-regex=list.pl") == expected
    project.write("more.json", '{"paths": {"/{any}": {}}}')
    both = ["--uri-regex=list.pl", "--openapi=more.json"]
    assert names_of(project, uris, *both) == [*expected[:3], "/{any}"]


@pytest.mark.parametrize(
    "base", [{"servers": [{"url": "https://{host}/v1/"}, {"url": "/v2"}]}, {"basePath": "/v1"}]
)
def test_an_openapi_file_gives_patterns(project, base):
    paths = [
        "/pets/{id}",
        "/pets/mine",
        "/pets/{id}.json",
        "/{kind}/{id}/photo.{format}",
        "/pets",
        "/",
        "x-note",
    ]
    project.write(
        "api.json", "\ufeff " + json.dumps({**base, "paths": {path: {} for path in paths}})
    )
    expected = {
        "/pets/7": "/pets/{id}",
        "http://localhost:80/v1/pets/7?full=1": "/pets/{id}",
        "/v1/pets/mine": "/pets/mine",
        "/pets/7.json": "/pets/{id}.json",
        "/pets/": "/pets",
        "/": "/",
        "/cats/7/photo.png": "/{kind}/{id}/photo.{format}",
        "/cats/7/photoXpng": "/cats/7/photoXpng",
        "/pets/7/8": "/pets/7/8",
    }
    assert names_of(project, expected, "--openapi=api.json") == list(expected.values())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.pl", '\nrest_api_regex("^/(a").', "list.pl:2: Error while compiling"),
        (
            "list.pl",
            '\nrest_api_regex("^/(a+)+$").',
            "list.pl:2: the pattern takes more than the limit",
        ),
        ("list.pl", 'rest_api_regex("^x|(a+)+[bc]").', "takes more than the limit"),
        ("list.pl", "^/pets$\n", "list.pl:1: syntax error"),
        ("list.pl", "regex(a).", "a pattern is written rest_api_regex"),
        ("list.pl", "% none", "holds no patterns"),
        ("api.json", '{"openapi": "3.0.0"}', 'has no "paths"'),
        ("api.json", '{"paths": \n{]', "api.json:2: not valid JSON"),
        ("api.yaml", "openapi: 3.0.0", "convert the OpenAPI file to JSON"),
    ],
)
def test_bad_patterns_are_refused(project, name, content, message):
    project.load_facts(
        straight(
            "t", get("/" + ("a" * 60 + "!" if "^/" in content else "aaaaaaaaaaaa!" * 900) + "b")
        )
    )
    project.write(name, content)
    assert message in project.refuses("similar", "--domain=endpoint", "--uri-regex", name)
