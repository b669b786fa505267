"""Works out what a build with ATEN_MINI_OPERATORS must hold.

Note [Selective builds]
The unit is an operator's name, with all its overloads and its in-place form, so that Python never
resolves a call among a part of them. Every header but Operators.h is as in a full build, and what
is left out gets a stub that raises. What hand-written code needs is read from its text, by name,
which errs towards keeping too much. tests/cpp/selection/check_needs.py proves from the object files
of a full build that it never keeps too little.
"""
