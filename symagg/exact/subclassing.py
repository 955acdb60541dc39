"""What our subclasses of SymPy's expressions share: each prints and sorts as the plain one."""

from typing import Any

import sympy

# A SymPy printer first asks an object for the method of its own name. Failing that, it goes by the
# name of the class, and knows no subclass of a function.
_PRINTERS = (
    "_sympystr _sympyrepr _latex _pretty _mathml_content _mathml_presentation _lambdacode "
    "_pythoncode _numpycode _mpmathcode _cmathcode _numexprcode _cupycode _jaxcode _torchcode "
    "_tensorflowcode _ccode _cxxcode _fcode _rcode _rust_code _javascript _julia _octave _maple "
    "_mcode _glsl _smtlib"
)


class PrintedPlainly:
    """The first of two bases, of which the second is SymPy's class."""

    __slots__ = ()
    args: tuple

    @property
    def plain(self) -> sympy.Expr:
        """The same expression in SymPy's own class."""
        return type(self).__bases__[1](*self.args, evaluate=False)

    @classmethod
    def class_key(cls) -> tuple:
        return cls.__bases__[1].class_key()  # type: ignore[attr-defined]

    def _printed(self, printer: Any, **options: Any) -> Any:
        return printer._print(self.plain, **options)


for method in _PRINTERS.split():
    setattr(PrintedPlainly, method, PrintedPlainly._printed)
