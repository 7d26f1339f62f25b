"""Probabilistic scene grammars: numpy in, numpy out.

ink = sg.load("std.curves").infer(image)["INK"]
"""

from ._data_models import Scoring
from ._dlpack import GpuArray
from ._engine import Engine
from ._errors import ArgumentError, CancelledError, Error, GrammarError, ImpossibleEvidenceError, Problem
from ._grammar import Grammar
from ._learning import Example, Iteration, Label, Learned, LearnedNumber, learn
from ._loading import clear_cache, compile, load
from ._native import standard_grammars
from ._native import version as __version__
from ._records import Object, Part, Summary, Symbol
from ._results import Result, Sample

__all__ = [
    "ArgumentError",
    "CancelledError",
    "Engine",
    "Error",
    "Example",
    "GpuArray",
    "Grammar",
    "GrammarError",
    "ImpossibleEvidenceError",
    "Iteration",
    "Label",
    "Learned",
    "LearnedNumber",
    "Object",
    "Part",
    "Problem",
    "Result",
    "Sample",
    "Scoring",
    "Summary",
    "Symbol",
    "__version__",
    "clear_cache",
    "compile",
    "learn",
    "load",
    "standard_grammars",
]
