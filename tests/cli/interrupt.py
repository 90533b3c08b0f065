"""Runs three cells, and interrupts the second once a file is there: python interrupt.py MODE FILE CELL CELL CELL"""
import os
import sys
import time

from jupyter_client.manager import start_new_kernel

mode, mark, *cells = sys.argv[1:]
manager, client = start_new_kernel(kernel_name="deno")
try:
    manager.kernel_spec.interrupt_mode = mode
    for index, cell in enumerate(cells):
        client.execute(cell)
        if index == 1:
            deadline = time.time() + 60
            while not os.path.exists(mark) and time.time() < deadline:
                time.sleep(0.05)
            manager.interrupt_kernel()
        reply = client.get_shell_msg(timeout=60)["content"]
        print(reply["status"], reply.get("evalue", ""))
    client.shutdown()
    manager.provisioner.process.wait(30)
    print("ended")
finally:
    manager.shutdown_kernel(now=True)
