"""Makes one page of a notebook's saved outputs with nbconvert. Arguments: the template, the notebook, the page, the version,
and a file with the name, id and CSV of each run that the notebook shows."""
import getpass
import json
import mimetypes
import os
import re
import shlex
import socket
import sys
from base64 import b64encode
from html import escape
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup
from jinja2 import DictLoader
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer

RUN = "application/vnd.benchbook.run"
template, source, target, version, trials = sys.argv[1:]
with open(source, "rb") as file:
    notebook = nbformat.reads(json.dumps(json.load(file)), as_version=4)


def private_patterns():
    yield "a password", r"(?i)(password|passwd|secret)\w*\W{0,3}[=:,]\s*\S|(?i:password)\s+'|://[^/\s:]+:[^/\s@]+@"
    home = os.path.expanduser("~")
    yield "a home path", r"/(home|Users)/\w" + (rf"|(?<![\w/]){re.escape(home)}\b" if len(home) > 1 else "")
    yield "a host name", r"Ssh\.host\(\s*\""
    for what, name in ("your user name", getpass.getuser()), ("this machine's name", socket.gethostname().partition(".")[0]):
        if len(name) > 2 and name not in ("root", "user", "test", "localhost", "postgres", "benchbook"):
            yield what, rf"\b{re.escape(name)}\b"


def warn_of_private_text():
    for number, cell in enumerate(notebook.cells, 1):
        printed = [out.get("text", "") + out.get("data", {}).get("text/plain", "") for out in cell.get("outputs", [])]
        for part, text in ("source", cell.source), ("output", "\n".join(printed)):
            for what, pattern in private_patterns():
                if re.search(pattern, text):
                    print(f"Warning: the {part} of cell {number} seems to hold {what}. It is in the report.", file=sys.stderr)


def require_outputs():
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if code and not any(cell.outputs for cell in code):
        ran = source.removesuffix(".ipynb") + ".out.ipynb"
        sys.exit(f"{source} has no saved outputs. " + (f"Name {ran}, where benchbook run saved them." if os.path.exists(ran) else "Run it and save it first."))


def attach_runs():
    """Gives each output that shows a run its download. Returns each run once."""
    with open(trials, encoding="utf-8") as file:
        runs = json.load(file)
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", []) if RUN in out.get("data", {})]
    distinct = {}
    for output, run in zip(outputs, runs):
        packed = re.sub(r"\s", "", output.data[RUN])
        run.update(packed=packed, file=re.sub(r"[^\w.-]+", "-", f"{run['name']}-{run['id']}.csv"), csv=b64encode(run["csv"].encode()).decode())
        distinct.pop(packed, None)
        distinct[packed] = output.metadata["run"] = run
    return list(distinct.values())


def formulas(latex):
    """An output of LaTeX, which is a formula, or text with formulas in it."""
    latex = latex.strip()
    return latex if re.search(r"\$|\\[(\[]|^\\begin", latex) else f"$${latex}$$"


def inline_pasted_pictures():
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            pictures = cell.get("attachments", {})
            cell.source = re.sub(r"(?<=[(<\"'])attachment:([^\n)>\"']+?)(?=\s+[\"']|[)>\"'])", lambda link: address(pictures.get(unquote(link[1]), {})), cell.source)


def address(picture):
    for media_type, content in picture.items():
        if re.fullmatch(r"image/[\w+.-]+", media_type):
            return f"data:{media_type};base64," + re.sub(r"[^\w+/=]", "", content)
    return "missing-attachment"


def local_picture(link):
    """nbconvert looks for a picture under its name as the link has escaped it."""
    path = os.path.join(os.path.dirname(os.path.abspath(source)), unquote(link))
    media_type = mimetypes.guess_type(path)[0] or ""
    if not media_type.startswith("image/") or not os.path.isfile(path):
        return link
    with open(path, "rb") as file:
        return address({media_type: b64encode(file.read()).decode()})


def formula(tex, display):
    """As MathML, which browsers draw without a script."""
    try:
        from latex2mathml.converter import convert
        return convert(tex, display=display)
    except ImportError:
        print(f"Warning: a formula stays as it was typed. Install the package latex2mathml for {sys.executable}.", file=sys.stderr)
    except Exception:  # it has a class for each kind of mistake, and no common one
        print(f"Warning: this formula is not valid, and stays as it was typed: {tex}", file=sys.stderr)
    return f"<code>{escape(tex)}</code>"


def given_to_run():
    """What benchbook run recorded in the notebook, as its options."""
    for cell in notebook.cells:
        for name, value in re.findall(r'(?m)^System\.setProperty\((".*?"), (".*")\); // given to benchbook run$', cell.source):
            name, value = json.loads(name), json.loads(value)
            yield f"--size {value}" if name == "benchbook.size" else "-p " + shlex.quote(name.removeprefix("benchbook.param.") + "=" + value)


def make_inert(page):
    """The page's policy forbids scripts and requests already. This takes out what would look broken, or lead away."""
    for tag in page.main.select("script, iframe, object, embed, link, meta, base, a.anchor-link"):
        tag.decompose()
    for image in page.main.select("img"):
        image["src"] = local_picture(image.get("src", ""))
        if not image["src"].startswith("data:"):
            print("Warning: a picture that is missing or on the network was left out.", file=sys.stderr)
            image.replace_with(f"[picture: {image.get('alt') or 'left out'}]")


def fit_tables(page):
    """On a phone a table scrolls by itself. On paper it cannot, so one with many columns gets smaller type."""
    for table in page.select("table"):
        columns = max((len(row.select("td, th")) for row in table.select("tr")), default=0)
        table.wrap(page.new_tag("div", attrs={"class": "table", "style": f"--columns:{columns}"}))


def fill_contents(page):
    heading = page.main.find("h1")
    page.title.string = page.header.h1.string = heading.get_text() if heading else os.path.basename(source).removesuffix(".ipynb")
    if heading:
        page.header.h1["id"] = heading.get("id", "title")
        heading.decompose()
    for number, part in enumerate(page.main.select("h1, h2")):
        part.insert(0, page.new_tag("span", id=f"part-{number}"))  # the heading's own id serves the notebook's links
        item = page.new_tag("li")
        item.append(page.new_tag("a", href=f"#part-{number}"))
        item.a.string = part.get_text()
        page.nav.ol.append(item)
    if not page.nav.ol.li:
        page.nav.decompose()


require_outputs()
warn_of_private_text()
inline_pasted_pictures()
IPythonRenderer.inline_math = lambda _, body: formula(body, "inline")
IPythonRenderer.block_math = lambda _, body: formula(body, "block")
IPythonRenderer.latex_environment = lambda _, name, body: formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")
exporter = HTMLExporter(extra_loaders=[DictLoader({"report.html.j2": template})], template_file="report.html.j2", embed_images=True)
exporter.register_filter("formulas", formulas)
html, _ = exporter.from_notebook_node(notebook, {"version": version, "runs": attach_runs(), "file": os.path.basename(target), "given": " ".join(given_to_run()), "metadata": {"path": os.path.dirname(os.path.abspath(source))}})
page = BeautifulSoup(html, "html.parser")
make_inert(page)
fit_tables(page)
fill_contents(page)
with open(target + ".new", "w", encoding="utf-8") as file:
    file.write(str(page))
os.replace(target + ".new", target)
print(f"Saved {target}", file=sys.stderr)
