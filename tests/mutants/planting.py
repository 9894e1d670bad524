"""mutmut's mutants of a file, each of which can be swapped into the running program."""

import gc
import re
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from inspect import isfunction
from types import FunctionType, ModuleType

import libcst
from mutmut.mutation.file_mutation import Mutation, create_mutations

code_of = libcst.Module([]).code_for_node


def mutants_of(path):
    """With `None` for each that only a new import could plant, such as one in an enum."""
    module = import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    functions = functions_in(module)
    # mutmut skips what is decorated, such as a property. Swapping leaves the decorator on.
    tree, mutations, *_ = create_mutations(str(path), re.sub(r"(?m)^ *@.*", "", path.read_text()))
    constants = {
        node: statement
        for statement in tree.body
        if re.match(r"[A-Z][A-Z_, ]*[:=]", code_of(statement.with_changes(leading_lines=[])))
        for node in nodes_in(statement)
    }
    for mutation in mutations:
        if isinstance(definition := mutation.contained_by_top_level_function, libcst.FunctionDef):
            start = max(line for line in functions if line <= mutation.source_span.start_line)
            yield InFunction(module, mutation, functions[start], mutated(definition, mutation))
        elif definition := constants.get(mutation.original_node):
            with suppress(TypeError, ValueError):  # It could not be imported, so is no mutant.
                exec(code_of(mutated(definition, mutation)), made := dict(vars(module)))
                yield InConstant(module, mutation, made)
        else:
            yield None


@dataclass
class Mutant:
    module: ModuleType
    mutation: Mutation

    def __str__(self):
        nodes = self.mutation.original_node, self.mutation.mutated_node
        change = " → ".join(" ".join(code_of(node).split()) for node in nodes)
        return f"{self.module.__name__}:{self.mutation.source_span.start_line}: {change}"


@dataclass
class InFunction(Mutant):
    function: FunctionType
    definition: libcst.FunctionDef

    @contextmanager
    def planted(self):
        # In a class, so that a method's `super()` compiles.
        holder = libcst.ClassDef(libcst.Name("Holder"), libcst.IndentedBlock([self.definition]))
        exec(code_of(holder), vars(self.module), made := {})
        real, fake = self.function, vars(made["Holder"])[self.definition.name.value]
        saved = real.__code__, real.__defaults__
        real.__code__, real.__defaults__ = fake.__code__, fake.__defaults__
        yield
        real.__code__, real.__defaults__ = saved


@dataclass
class InConstant(Mutant):
    values: dict  # The module's, by name.

    @contextmanager
    def planted(self):
        """Wherever it was imported. What was worked out from it on import stays as it was."""
        changed = {n: old for n, old in vars(self.module).items() if self.values[n] is not old}
        places = [
            (vars(module), name)
            for module in modules_under_test()
            for name, old in changed.items()
            if vars(module).get(name) is old
        ]
        for namespace, name in places:
            namespace[name] = self.values[name]
        yield
        for namespace, name in places:
            namespace[name] = changed[name]


def mutated(node, mutation):
    return node.deep_replace(mutation.original_node, mutation.mutated_node)


def modules_under_test():
    names = ("accounts.ledger", "clubs.tournament.", "games.")
    return [module for name, module in sys.modules.items() if name.startswith(names)]


def functions_in(module):
    """Its functions and methods by their first lines, whatever has wrapped them."""
    return {
        each.__code__.co_firstlineno: each
        for each in filter(isfunction, gc.get_objects())
        if each.__code__.co_filename == module.__file__ and "<" not in each.__qualname__
    }


def nodes_in(node):
    yield node
    for child in node.children:
        yield from nodes_in(child)
