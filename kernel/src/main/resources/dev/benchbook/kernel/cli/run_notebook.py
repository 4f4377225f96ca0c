"""Runs a notebook with nbconvert's executor, shows its progress, and saves it even if a cell fails."""
import json
import os
import re
import sys

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import ExecutePreprocessor


class Runner(ExecutePreprocessor):
    said = None

    def process_message(self, message, cell, index):
        content = message["content"]
        if message["msg_type"] == "update_display_data":
            line = content["data"].get("text/plain", "").partition("\n")[0]
            if line.partition(" · ")[0] != self.said:
                self.said = line.partition(" · ")[0]
                print("  " + line, file=sys.stderr)
        return super().process_message(message, cell, index)


def announce(cell, cell_index):
    print(f"Cell {cell_index + 1} of {len(notebook.cells)}", file=sys.stderr)


def execute(starts_left=3):
    """Jupyter picks free ports and then lets go of them, so another program can take one before the kernel does."""
    runner = Runner(kernel_name="benchbook", timeout=None, record_timing=False, on_cell_execute=announce, log_level=50)
    try:
        runner.preprocess(notebook, {"metadata": {"path": os.path.dirname(os.path.abspath(source))}})
    except RuntimeError as error:
        if starts_left == 1 or "before replying to kernel_info" not in str(error):
            raise
        execute(starts_left - 1)


def record(properties):
    """Writes what the command line gave into the first cell that asks for it, so that a report shows it and a rerun uses it."""
    for name, value in properties.items():
        start = f"System.setProperty({json.dumps(name)}, "
        asks = r"(?<![\w.])size\(\s*\)" if name == "benchbook.size" else r"\bparam\(\s*" + re.escape(json.dumps(name.removeprefix("benchbook.param."), ensure_ascii=False))
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for cell in cells:
            cell.source = "\n".join(line for line in cell.source.split("\n") if not (line.startswith(start) and line.endswith(RECORDED)))
        first = next((cell for cell in cells if re.search(asks, cell.source) and not re.match(r"\s*%%(?!time)", cell.source)), None)
        if first and (name, value) != ("benchbook.size", "quick"):
            lines = first.source.split("\n")
            lines.insert(1 if first.source.startswith("%%") else 0, start + json.dumps(value) + RECORDED)
            first.source = "\n".join(lines)


RECORDED = "); // given to benchbook run"
source, target, given = sys.argv[1:]
with open(source, "rb") as file:
    notebook = nbformat.reads(json.dumps(json.load(file)), as_version=4)
for cell in notebook.cells:
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None
record(json.loads(given))
failure = None
try:
    execute()
except CellExecutionError:
    errors = [output for cell in notebook.cells for output in cell.get("outputs", []) if output.output_type == "error"]
    failure = "\n".join(errors[-1].traceback)
except (DeadKernelError, RuntimeError) as error:
    failure = f"The kernel stopped: {error}"
finally:
    nbformat.write(notebook, target + ".new")
    os.replace(target + ".new", target)
    print(f"Saved {target}", file=sys.stderr)
sys.exit(failure)
