"""Builds in other processes: cancelled, really killed, and out of disk."""

import os
import shutil
import signal
import sqlite3
import sys
from itertools import count
from threading import Event, Thread

import pytest

from bkb.bank import Bank, BuildCancelledError, BuildProcess, Order, Stage
from bkb.errors import BkbError
from bkb.learn.build import build
from bkb.learn.progress import quietly
from tests.bank.helpers import PAIRS, built, own_bank, pairs_of, tmx

OLD, NEW, CONFIRMED = PAIRS[:30], PAIRS[20:], ("Yes", "Ja")

forks = pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has loaded numba")


@pytest.fixture
def folder(tmp_path):
    """A closed bank of OLD and one confirmation, whose memory now holds NEW."""
    with built(tmp_path, OLD) as bank:
        bank.confirm(*CONFIRMED)
    tmx(tmp_path / "memory.tmx", NEW)
    return bank.folder


def held(folder):
    with Bank.open(folder, lambda _: pytest.fail("the index needed repair")) as bank:
        pairs = set(pairs_of(bank))
    assert CONFIRMED in pairs
    return sorted(pairs - {CONFIRMED}, key=PAIRS.index)


def forked(work, *arguments):
    return exit_code(started(work, *arguments))


def exit_code(child):
    """0, 1 for a BkbError, or minus a signal."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def started(work, *arguments):
    if child := os.fork():
        return child
    code = 2
    try:
        work(*arguments)
        code = 0
    except BkbError:
        code = 1
    finally:
        os._exit(code)


def build_until(folder, fatal):
    """Build, and be killed just before the n-th commit of a change, fsync or deletion of a file."""
    steps, connect = count(), sqlite3.connect

    def step(*_):
        if next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **options):
        connection, begun = connect(*arguments, **options), []

        def trace(statement):
            if statement.startswith("BEGIN"):
                begun.append(statement)
            elif statement == "COMMIT" and begun[-1] != "BEGIN":
                step()

        connection.set_trace_callback(trace)
        return connection

    sqlite3.connect, os.fsync, os.unlink = traced, step, step
    build(folder, Order(), quietly)


@forks
def test_a_build_killed_at_any_step_leaves_the_old_bank_or_the_new(folder, tmp_path):
    outcomes = []
    for fatal in count():
        copy = shutil.copytree(folder, tmp_path / f"copy-{fatal}")
        if (code := forked(build_until, copy, fatal)) == 0:
            break
        assert code == -signal.SIGKILL
        outcomes.append(held(copy))
        build(copy, Order(), quietly)
        assert (held(copy), len(list(copy.glob("index-*")))) == (NEW, 1)
    assert outcomes == [OLD] * outcomes.count(OLD) + [NEW] * outcomes.count(NEW)
    assert (outcomes[0], outcomes[-1]) == (OLD, NEW)


@forks
def test_an_acknowledged_confirmation_survives_a_kill(tmp_path):
    def confirm_and_die():
        own_bank(tmp_path).confirm(*CONFIRMED)
        os.kill(os.getpid(), signal.SIGKILL)

    assert forked(confirm_and_die) == -signal.SIGKILL
    with own_bank(tmp_path) as bank:
        assert pairs_of(bank) == [CONFIRMED]


@forks
def test_processes_confirm_and_build_at_once(folder):
    def confirm(pairs):
        with Bank.open(folder) as bank:
            for pair in pairs:
                bank.confirm(*pair)

    children = [
        started(build, folder, Order(), quietly),
        started(confirm, PAIRS[:10]),
        started(confirm, PAIRS[10:20]),
    ]
    assert [exit_code(child) for child in children] == [0, 0, 0]
    assert held(folder) == PAIRS


@forks
@pytest.mark.parametrize("stage", [Stage.READING, Stage.SAVING])
def test_a_full_disk_is_explained_and_leaves_the_old_bank(folder, stage):
    def fill_disk(progress):
        import resource

        if progress.stage is stage:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert forked(build, folder, Order(), fill_disk) == 1
    assert held(folder) == OLD


def test_a_process_reports_its_progress_and_its_sources(folder, monkeypatch, tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit('a workspace must not run code')")
    monkeypatch.chdir(tmp_path)
    heard = []
    (source,) = BuildProcess(folder, Order(trusted=False)).wait(heard.append).sources
    assert (source.path.name, source.tally.pairs, held(folder)) == ("memory.tmx", len(NEW), NEW)
    assert Stage.LINKING in {progress.stage for progress in heard}


def test_a_process_passes_on_a_users_mistake(tmp_path):
    with pytest.raises(BkbError, match="no bank"):
        BuildProcess(tmp_path, Order()).wait()


def test_a_process_can_be_cancelled(folder):
    process = BuildProcess(folder, Order())
    process.cancel()
    with pytest.raises(BuildCancelledError):
        process.wait()
    assert held(folder) == OLD


def test_a_second_build_waits_for_the_first(folder):
    is_waiting, heard = Event(), []

    def listen(progress):
        heard.append(progress.stage)
        is_waiting.set()

    def start_second(_):
        if not is_waiting.is_set():
            second.start()
            assert is_waiting.wait(30)

    second = Thread(target=build, args=(folder, Order(), listen))
    build(folder, Order(), start_second)
    second.join()
    assert (set(heard), held(folder)) == ({Stage.WAITING}, NEW)
