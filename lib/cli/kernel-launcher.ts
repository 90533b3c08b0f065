/**
 * A Python script that starts Deno's kernel, and stands between it and Jupyter on the control channel. Windows has no
 * signal to interrupt with, and Deno 2.9 hangs if it is interrupted by a message while a cell awaits. So the script
 * keeps that message from Deno, and adds to a file that the library watches. It takes Deno's path and the connection file.
 */
export const KERNEL_LAUNCHER = `\
import json, os, signal, socket, subprocess, sys, tempfile
import zmq
from jupyter_client.session import Session

deno, connection_file = sys.argv[1:]
with open(connection_file) as file:
    connection = json.load(file)
ip = connection["ip"]
context = zmq.Context()
jupyter, kernel = context.socket(zmq.ROUTER), context.socket(zmq.DEALER)
jupyter.bind(f"tcp://{ip}:{connection['control_port']}")
with socket.create_server((ip, 0)) as spare:
    port = spare.getsockname()[1]
kernel.connect(f"tcp://{ip}:{port}")
session = Session(key=connection["key"].encode(), signature_scheme=connection["signature_scheme"])
signal.signal(signal.SIGINT, lambda *_: None)  # A signal goes to Deno too.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

with tempfile.TemporaryDirectory(dir=os.path.dirname(connection_file)) as folder:
    inner, interrupts = os.path.join(folder, "connection.json"), os.path.join(folder, "interrupts")
    with open(inner, "w") as file, open(interrupts, "w"):
        json.dump({**connection, "control_port": port}, file)
    env = {**os.environ, "REFLECTORY_INTERRUPTS": interrupts}
    child = subprocess.Popen([deno, "jupyter", "--kernel", "--conn", inner], env=env)
    asker = []
    try:
        while child.poll() is None:
            ready = zmq.select([jupyter, kernel], [], [], 0.1)[0]
            if kernel in ready:
                jupyter.send_multipart(asker + kernel.recv_multipart())
            if jupyter in ready:
                sender, *frames = jupyter.recv_multipart()
                message = session.deserialize(session.feed_identities(frames)[1])
                if message["msg_type"] == "interrupt_request":
                    with open(interrupts, "a") as file:
                        file.write(".")
                    session.send(jupyter, "interrupt_reply", {"status": "ok"}, parent=message, ident=sender)
                else:
                    asker = [sender]
                    kernel.send_multipart(frames)
    finally:
        child.kill()
        context.destroy(linger=200)
`;
