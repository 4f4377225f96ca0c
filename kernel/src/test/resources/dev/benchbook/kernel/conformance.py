"""Jupyter's kernel tests with every kind of sample, and the end of a kernel whose server has died."""
import subprocess
import sys
import unittest

import jupyter_kernel_test
import psutil


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "benchbook"
    language_name = "java"
    file_extension = ".java"
    code_hello_world = 'System.out.println("hello, world");'
    code_stderr = 'System.err.println("oops");'
    completion_samples = [{"text": "Math.flo", "matches": {"floor(", "floorDiv(", "floorDivExact(", "floorMod("}}]
    complete_code_samples = ["1", "int x = 1;", "%vars"]
    incomplete_code_samples = ["void f() {", "List.of(1,"]
    invalid_code_samples = ["int 1x = );"]
    code_page_something = "%pdoc Math.abs"
    code_generate_error = 'throw new IllegalStateException("no");'
    code_execute_result = [{"code": "6 * 7", "result": "42"}, {"code": '"a" + "b"', "result": "ab"}]
    code_display_data = [{"code": 'display(Table.create("t", IntColumn.create("n", 1, 2)));', "mime": "text/html"}]
    code_history_pattern = "6 ? 7"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "Experiment.of"
    code_clear_output = "clearOutput();"

    def test_the_heartbeat_answers_libzmq(self):
        with self.km.connect_hb() as socket:
            for ping in b"ping", b"long" * 5000:
                socket.send(ping)
                self.assertTrue(socket.poll(30_000))
                self.assertEqual(socket.recv(), ping)


class Orphan(unittest.TestCase):
    def test_the_kernel_ends_with_its_server(self):
        code = (
            "from jupyter_client.manager import start_new_kernel\n"
            "manager, client = start_new_kernel(kernel_name='benchbook')\n"
            "client.execute('while (true) {}')\n"
            "print(manager.provisioner.pid, flush=True)\n"
            "input()"
        )
        with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            kernel = psutil.Process(int(server.stdout.readline()))
            server.kill()
        psutil.wait_procs([kernel], timeout=30)
        self.assertTrue(not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE)


unittest.main()
