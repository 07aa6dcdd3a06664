"""The names of `import clusterreel`, for a script and for a type checker."""

import ast
import inspect

import clusterreel as cr


def test_a_type_checker_is_shown_exactly_the_names_that_exist():
    tree = ast.parse(inspect.getsource(cr))
    [branch] = [node for node in tree.body if isinstance(node, ast.If)]
    declared = {name.asname: line.module for line in branch.body for name in line.names}
    starred = {}
    exec("from clusterreel import *", starred)
    del starred["__builtins__"]
    assert {name: value.__module__ for name, value in starred.items()} == declared
    assert dir(cr) == sorted(declared)
