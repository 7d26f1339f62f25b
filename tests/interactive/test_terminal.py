"""The REPL, typed at through a pseudo-terminal."""

import os
import signal
from pathlib import Path

import pexpect
import pytest
from conftest import SGC, answers


class Terminal:
    def __init__(self, *arguments):
        environment = {**os.environ, "TERM": "xterm"}
        environment.pop("NO_COLOR", None)
        self.program = pexpect.spawn(SGC, ["repl", *arguments], env=environment, encoding="utf-8", timeout=120)
        self.program.delaybeforesend = None
        self.program.expect_exact("sg> ")

    def type(self, keys, prompt="sg> "):
        self.program.send(keys + "\r")
        self.program.expect_exact("\n" + prompt)
        return self.program.before

    def resident_bytes(self):
        return int(Path(f"/proc/{self.program.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def leave(self):
        self.program.sendcontrol("d")
        self.program.expect(pexpect.EOF)
        self.program.close()
        assert self.program.exitstatus == 0


def test_a_failed_edit_keeps_the_last_good_grammar():
    terminal = Terminal()
    terminal.type("symbol A, B: () root 0.5;")
    terminal.type("A → <B", prompt="... ")
    terminal.type("keep 0.5>;")
    assert "unknown-symbol" in terminal.type("replace 2 A -> <C>;")
    assert "impossible" in terminal.type("replace 2 A -> <B>;") + terminal.type("given A !B")
    terminal.type("undo")
    assert answers(terminal.type("ask B")) == pytest.approx([0.625])
    terminal.leave()


def test_completion_and_history():
    terminal = Terminal()
    terminal.type("lo\tcont\t")
    assert "root 1e-5" in terminal.type("lis\tCU\t")
    terminal.program.send("re\t")
    terminal.program.expect(r"remove +replace +retract")
    terminal.type("\x15load std.cur\t")
    assert "observe INK" in terminal.type("list")
    terminal.leave()
    again = Terminal("face.sg")
    assert "symbol FACE" in again.type("\x1b[A")
    again.leave()


def test_pictures_are_in_colour_and_fit_the_window():
    terminal = Terminal("face.sg")
    terminal.type("watch FACE")
    lines = [line for line in terminal.type("given EYE(80, 45)").splitlines() if "▀" in line]
    assert 10 < len(lines) < 24
    assert all(line.count("▀") < 80 for line in lines)
    assert any("255;250;185" in line for line in lines)
    terminal.leave()


def test_memory_is_flat_over_a_thousand_edits():
    terminal = Terminal("contour.sg", "--size", "32x32", "--given", "INK(3, 3)")
    used = []
    for step in range(300):
        terminal.type(f"replace 1 symbol CURVE: (x, y, t: angle(8)) root {step + 1}e-7;")
        terminal.type(f"replace 3 CURVE -> <INK, CURVE at (1, {step % 2}) keep 0.9>;")
        terminal.type(f"given INK({step % 32}, 9)")
        assert "sweeps" in terminal.type("undo")
        used.append(terminal.resident_bytes())
    assert used[-1] - used[50] < 1 << 20
    terminal.leave()


def test_ctrl_c_stops_a_computation_or_a_line_but_not_the_repl():
    terminal = Terminal("std.curves", "--size", "900x900", "--tolerance", "1e-30", "--max-sweeps", "100000000")
    terminal.type("sample")
    for _ in range(2):
        terminal.program.send("image sample\r")
        terminal.program.expect("residual")
        terminal.program.sendintr()
        terminal.program.expect(r"Stopped\.\s+sg> ")
    terminal.type("CURVE -> <", prompt="... ")
    terminal.program.send("INK")
    terminal.program.expect("INK")
    terminal.program.sendintr()
    terminal.program.expect_exact("sg> ")
    assert "grammar curves" in terminal.type("list")
    terminal.program.kill(signal.SIGTERM)
    terminal.program.expect(pexpect.EOF)
    terminal.program.close()
    assert terminal.program.signalstatus == signal.SIGTERM
