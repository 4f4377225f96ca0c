"""Runs a notebook with nbconvert's executor, shows its progress, and saves it even if a cell fails."""
import json
import os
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


source, target = sys.argv[1:]
with open(source, "rb") as file:
    notebook = nbformat.reads(json.dumps(json.load(file)), as_version=4)
for cell in notebook.cells:
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None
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
