"""Executes a notebook and saves it: python execute.py NOTEBOOK OUTPUT"""
import os
import sys
from pathlib import Path
from queue import Empty

import nbformat
from nbclient import NotebookClient


class LingeringClient(NotebookClient):
    """Deno 2.9 can send a cell's result just after saying that it is idle, so this listens a little longer."""

    async def _async_poll_output_msg(self, message_id, cell, index):
        await super()._async_poll_output_msg(message_id, cell, index)
        try:
            while True:
                late = await self.kc.iopub_channel.get_msg(timeout=0.2)
                if late["parent_header"].get("msg_id") == message_id:
                    self.process_message(late, cell, index)
        except Empty:
            pass


# What is saved and compared must not depend on the shell: the kernel would colour the values that it prints.
os.environ["NO_COLOR"] = "1"
os.environ.pop("FORCE_COLOR", None)

source, target = sys.argv[1:]
notebook = nbformat.read(source, 4)
LingeringClient(notebook, timeout=3600, record_timing=False, resources={"metadata": {"path": Path(source).parent}}).execute()
for cell in notebook.cells:
    if cell.cell_type == "code":  # Progress bars leave empty outputs behind.
        cell.outputs = [output for output in cell.outputs if "data" not in output or any(output.data.values())]
nbformat.write(notebook, target)
