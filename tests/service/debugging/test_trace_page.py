"""The index.html of a trace, in a real browser."""

import json
from pathlib import Path

import pytest

from browser import Browser
from helpers import fault

ROOT = Path(__file__).parents[3]
MARKUP = "</script><!--<script><img src=x onerror=alert(1)>{{script}}&amp;"


@pytest.fixture(scope="module")
def browser():
    with Browser() as opened:
        yield opened


@pytest.fixture
def trace(serve, browser):
    """Compiles, and opens the page. It must ask for nothing else, and report no error."""

    def run(file, pipeline, status=0, **options):
        server = serve(faulty="fault" in pipeline)
        arguments = [file, "-p", pipeline, "--trace", "trace", "-o", "/dev/null"]
        done = server.run("mlird", "compile", *arguments, errors="replace", **options)
        assert done.returncode == status, done.stderr
        browser.open(Path("trace/index.html").rename("alone.html"))
        return browser

    yield run
    requests = browser.reported("Network.requestWillBeSent")
    assert [one["request"]["url"] for one in requests] == [Path("alone.html").resolve().as_uri()]
    assert browser.reported("Runtime.exceptionThrown") + browser.reported("Log.entryAdded") == []


@pytest.fixture
def compare(browser):
    """Runs an expression beside the page's comparing functions."""
    folder = ROOT / "client/mlird/trace/page"
    script = (folder / "match.js").read_text() + (folder / "diff.js").read_text()
    return lambda expression: browser.evaluate(f"(() => {{{script}; return {expression}}})()")


def find(page, text):
    page.press("/", *text, "Enter", "Escape")


def test_passes_and_their_diffs(trace):
    page = trace("add.mlir", "cse,canonicalize,symbol-dce")
    assert page.texts(".name") == ["Input", "cse", "canonicalize", "symbol-dce"]
    assert page.texts(".facts") == ["6 ops", "unchanged", "4 ops (−2)", "unchanged"]
    assert all(time.endswith("s") for time in page.texts(".time")[1:])
    assert page.texts("#outcome, #heading") == ["compiled", "canonicalize"]
    assert page.texts("#status") == ["3 lines removed, 1 added"]
    assert page.texts(".added .word") == ["42"]

    page.press("j")
    assert page.texts("#heading, #status") == ["symbol-dce", "left this module unchanged"]
    assert "constant 42" in page.texts("#rows")[0]
    page.press(*"kkkk")
    assert page.texts("[aria-current=true] .name") == ["Input"]
    assert "constant 20" in page.texts("#rows")[0]


def test_invalid_ir_is_shown_whole(trace):
    page = trace("add.mlir", fault("change-type"), status=1)
    assert page.texts(".facts")[-1] == "left invalid IR"
    page.press(*"jj")
    assert page.texts("#status") == ["left this invalid module, shown in generic form"]
    assert '"arith.addi"' in page.texts("#rows")[0]


def test_an_error_is_at_its_line_of_the_source(trace):
    source = ROOT / "examples/two_handles.mlir"
    page = trace(source, "symbol-dce,tf-lower-globals,cse", status=1)
    assert page.texts(".failed .name") == ["tf-lower-globals"]
    assert "cannot prove" in page.texts(".row.current")[0]
    (above,) = page.texts(".row:has(+ .current)")
    number = int(above.split()[0])
    assert above == f"{number}{source.read_text().splitlines()[number - 1]}"
    assert page.texts(".place")[0].startswith(f"{source}:{number}:")
    page.press("d")
    assert "note: " in page.texts(".row.current")[0]


def test_a_source_from_standard_input(trace):
    page = trace("-", "cse", status=1, input="// first\nfunc.func @f() { nonsense }\n")
    assert page.texts(".row:has(+ .current)") == ["2func.func @f() { nonsense }"]
    assert page.texts(".row.current")[0].strip().startswith("^ error: ")


def test_a_crash_shows_the_module_before_it(trace):
    page = trace("add.mlir", f"canonicalize,{fault('segfault')},cse", status=3)
    assert page.texts("#outcome, #heading") == ["crashed", "fault"]
    assert "constant 42" in page.texts("#rows")[0]
    assert "SIGSEGV" in page.texts("#diagnostics")[0]


def test_all_text_stays_text(trace):
    name = "<img src=x onerror=alert(1)><!--\udcff.mlir"
    Path(name).write_text(f'func.func @"{MARKUP}"() {{ return }} // \x1b {MARKUP}\r\n')
    page = trace(name, f"{fault('warn', 1)},{fault('error')}", status=1)
    assert page.texts("#title") == [name.replace("\udcff", "\\xFF")]
    assert f"// \\x1B {MARKUP}" in page.texts(".excerpt")[0]
    assert page.texts(".severity")[0] == "error: "
    for _ in "source", "input":
        assert MARKUP in page.texts("#rows")[0]
        page.press("j")
    assert page.evaluate("[document.scripts.length, document.images.length]") == [2, 0]


def test_bytes_that_are_not_utf8(trace):
    Path("latin.mlir").write_bytes(b"// caf\xe9\nmodule {}\n")
    page = trace("latin.mlir", "cse", status=1)
    assert page.texts(".excerpt") == ["// caf\\xE9"]
    assert page.texts("#status") == ["The compile ended before there was a module."]


def test_the_policy_allows_no_other_script_or_request(trace):
    page = trace("add.mlir", "cse")
    page.evaluate("document.body.appendChild(document.createElement('script')).text = 'ran = 1'")
    assert page.evaluate("typeof ran") == "undefined"
    assert page.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
    page.open("alone.html")


def test_renumbering_is_hidden_in_a_long_module(trace):
    lines = ["%dead = arith.muli %v0, %v0 : i32"]
    lines += [f"%v{i + 1} = arith.addi %v{i}, %v0 : i32" for i in range(50_000)]
    body = "\n".join(lines)
    Path("long.mlir").write_text(f"func.func @f(%v0: i32) -> i32 {{{body} return %v50000 : i32}}")
    page = trace("long.mlir", "cse")
    assert page.texts("#status") == ["1 line removed, 0 added"]
    assert page.texts(".fold") == ["⋯ 50,001 unchanged lines"]

    find(page, "return")
    assert page.texts(".current .cell") == [
        "50004    return %50000 : i32",
        "50003    return %49999 : i32",
    ]
    assert len(page.texts(".row")) < 50
    page.press("n")
    assert "arith.muli" in page.texts(".current .removed")[0]
    page.press("r")
    assert page.texts("#status") == ["4 lines removed, 3 added"]


@pytest.mark.parametrize("half, stand_in", [(200_000, "left out"), (500_000, "digest=")])
def test_a_change_deep_in_a_long_line_shows(trace, half, stand_in):
    values = [1] * half + [2] + [1] * half
    Path("wide.mlir").write_text(
        f"!t = tensor<{len(values)}xi8>\nfunc.func @f() -> !t {{\n"
        f'  %0 = arith.constant dense<"0x{bytes(values).hex()}"> : !t\n'
        "  %1 = arith.muli %0, %0 : !t\n  return %1 : !t\n}\n"
    )
    page = trace("wide.mlir", "canonicalize")
    assert page.texts("#status") == ["2 lines removed, 1 added"]
    assert "arith.constant" in page.texts(".added")[0]
    assert Path("alone.html").stat().st_size < 100_000
    find(page, stand_in)
    assert page.texts(".found") == [stand_in] * 2
    assert len(page.texts("#rows")[0]) < 2000


@pytest.mark.parametrize(
    "before, after, changed",
    [
        ("%0 = a|%1 = b|c %0, %1", "%5 = a|%6 = b|c %5, %6", []),
        ("%0 = a|%1 = b|c %0, %1", "%0 = a|%1 = b|c %1, %0", [2]),
        ("%0 = a|%1 = a|c %0, %1", "%0 = a|c %0, %0", [1, 2]),
        ("%0 = x|%1 = a|c %1", "%0 = y|c %0", [0, 1]),
        ("f(%a) {|  %0 = a %a, %a|  %1 = a %a, %0|  %2 = a %0, %0|  c %2|}",
         "f(%a) {|  %0 = a %a, %a|  %1 = a %0, %0|  c %1|}", [2]),
        ('a "%0"', 'a "%1"', [0]),
        ("f(%a) {|  u %a|}|g(%a) {|  u %a|}", "f(%b) {|  u %b|}|g(%c) {|  u %c|}", []),
        ("f(%a, %b) {|^bb1:|  u %a|}", "f(%a, %b) {|^bb1:|  u %b|}", [2]),
        ("#m = x|#m1 = y|a #m1", "#m = y|a #m", [0]),
        ("#m = x|#m1 = y|a #m1", "#m = x|#m1 = y|a #m", [2]),
    ],
)
def test_only_names_are_ignored(compare, before, after, changed):
    texts = ", ".join(json.dumps(text.split("|")) for text in (before, after))
    rows = compare(f"diffModules({texts}, true)")
    assert [row["left"] for row in rows if row["changed"]] == changed


def test_matches_are_sound_whatever_the_lists(compare):
    check = """[0, 1, 2, 9, 100, 3000, 50000].flatMap(size => [2, 50, 5000].map(kinds => {
      let seed = size + kinds;
      const draw = () => (seed = seed * 48271 % 2147483647) % kinds;
      const [a, b] = [size, size + 3].map(length => Array.from({length}, draw));
      let last = -1;
      return matchLists(a, b).every((j, i) => j < 0 || (a[i] === b[j] && last < (last = j)));
    }))"""
    assert compare(check) == [True] * 21


def test_scattered_edits_among_equal_lines_are_all_that_differs(compare):
    check = """(() => {
      const a = Array.from({length: 50000}, (_, i) => i % 7);
      return matchLists(a, a.filter((_, i) => i % 50)).filter(j => j < 0).length;
    })()"""
    assert compare(check) == 1000
