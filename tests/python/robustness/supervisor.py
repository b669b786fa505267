"""Runs trials in child processes, so that a crash or a hang is a finding like any other."""

import mmap
import os
import pickle
import random
import resource
import signal
import struct
import sys
import traceback
import warnings
from collections import Counter
from pathlib import Path

import aten_mini

EPISODE = 250  # trials that share a random stream, and may build on each other
PATIENCE = 5  # seconds of CPU time for one trial
HEADER = struct.Struct("qqq")


class Finding(Exception):
    """The library did what it must not."""


class Journal:
    """What a child is doing, in memory that outlasts it."""

    def __init__(self):
        self.memory = mmap.mmap(-1, 1 << 16)
        self.episode = self.trials = 0

    def begin(self, description):
        text = description.encode(errors="replace")[:60_000]
        self.trials += 1
        self.memory[: HEADER.size + len(text)] = (
            HEADER.pack(self.episode, self.trials, len(text)) + text
        )
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        signal.alarm(20 * PATIENCE)

    def read(self):
        episode, trials, length = HEADER.unpack_from(self.memory)
        return episode, trials, self.memory[HEADER.size :][:length].decode(errors="replace")


def limit_memory():
    """Filling gigabytes would look like a hang."""
    aten_mini.set_num_threads(min(aten_mini.get_num_threads(), 3))
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (1 << 30),) * 2)


def work(target, seed, episodes, journal, pipe):
    limit_memory()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    for journal.episode in episodes:
        counts, findings = Counter(), []
        trials = target(random.Random(f"{seed} {journal.episode}"), journal.episode)
        for _ in range(EPISODE):
            description, trial = next(trials)
            journal.begin(description)
            try:
                counts[trial()] += 1
            except Finding as finding:
                findings.append((journal.episode, str(finding), description))
        trials.close()
        pickle.dump((counts, findings), pipe)
        pipe.flush()


def supervise(target, seed, episodes):
    """Returns how often each outcome came, and the findings as (episode, what, trial).

    `target(random, episode)` yields pairs of a description and a function that names its outcome.
    """
    counts, findings = Counter(), []
    while episodes:
        journal = Journal()
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            try:
                work(target, seed, episodes, journal, os.fdopen(writer, "wb"))
                os._exit(0)
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            os._exit(2)
        os.close(writer)
        finished = 0
        with os.fdopen(reader, "rb") as pipe:
            while pipe.peek(1):
                new_counts, new_findings = pickle.load(pipe)
                counts += new_counts
                findings += new_findings
                finished += 1
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 0:
            break
        _, trials, description = journal.read()
        counts["in an episode cut short"] += trials - finished * EPISODE
        what = (
            "a hang"
            if -status in (signal.SIGALRM, signal.SIGPROF)
            else f"the process ended with {status}"
        )
        findings.append((episodes[finished], what, description))
        episodes = episodes[finished + 1 :]
    return counts, findings


# What the library may raise. A MemoryError comes from a size that is valid but too large.
REFUSALS = (
    RuntimeError,
    TypeError,
    ValueError,
    IndexError,
    OverflowError,
    ZeroDivisionError,
    MemoryError,
)


def attempt(function, *args, **kwargs):
    """The result and None, or None and the refusal."""
    try:
        return function(*args, **kwargs), None
    except REFUSALS as error:
        return None, error.with_traceback(None)
