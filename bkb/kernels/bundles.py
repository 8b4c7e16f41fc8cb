"""Named tuples of many arrays, which reach a kernel as one address.

numba would pass each array as seven arguments, and count references to it. For a corpus that makes
over 200 arguments to each call, which are slow to compile and slow to pass.
"""

from typing import Any, TypeVar

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate

Fields = TypeVar("Fields", bound=tuple[Any, ...])

_READ_ARRAY = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t] * 2), "numba_adapt_ndarray"
_OWNER = 0  # the position of `meminfo` among an array's parts


def bundle(cls: type[Fields]) -> type[Fields]:
    """Kernels can read its fields by name. They cannot make one, or return any part of it."""

    def type_of(value: Fields, context: Any) -> _Bundle:
        return _Bundle(cls, [extending.typeof_impl(field, context) for field in value])

    extending.typeof_impl.register(cls, type_of)
    return cls


class _Bundle(types.Type):  # type: ignore[misc]
    def __init__(self, cls: Any, fields: list[Any]) -> None:
        self.names, self.fields = cls._fields, types.Tuple(fields)
        super().__init__(f"{cls.__module__}.{cls.__name__}{self.fields}")


extending.register_model(_Bundle)(extending.models.OpaqueModel)


@extending.infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = _Bundle

    def generic_resolve(self, kind: _Bundle, name: str) -> Any:
        return kind.fields[kind.names.index(name)]


@extending.lower_getattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, kind: _Bundle, address: Any, name: str) -> Any:
    fields = builder.bitcast(address, context.get_value_type(kind.fields).as_pointer())
    field = builder.load(cgutils.gep_inbounds(builder, fields, 0, kind.names.index(name)))
    field.set_metadata("invariant.load", builder.module.add_metadata([]))  # loops read it once
    return _uncounted(field, kind.fields[kind.names.index(name)], builder)


def _uncounted(value: Any, kind: Any, builder: Any) -> Any:
    """A borrowed array has no owner. Saying so spares loops a call to count each reference."""
    if isinstance(kind, types.Array):
        return builder.insert_value(value, value.type.elements[_OWNER](None), _OWNER)
    for index, field in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        part = _uncounted(builder.extract_value(value, index), field, builder)
        value = builder.insert_value(value, part, index)
    return value


@extending.unbox(_Bundle)  # type: ignore[untyped-decorator]
def _on_the_stack(kind: _Bundle, value: Any, call: Any) -> Any:
    fields = cgutils.alloca_once(call.builder, call.context.get_value_type(kind.fields))
    _fill(fields, kind.fields, value, call)
    return extending.NativeValue(call.builder.bitcast(fields, cgutils.voidptr_t))


def _fill(place: Any, kind: Any, value: Any, call: Any) -> None:
    """The caller holds the tuple until the kernel returns, so its arrays are only borrowed."""
    builder = call.builder
    if isinstance(kind, types.Array):
        read = cgutils.get_or_insert_function(builder.module, *_READ_ARRAY)
        builder.call(read, [value, builder.bitcast(place, cgutils.voidptr_t)])
    elif isinstance(kind, types.BaseTuple):
        for index, field in enumerate(kind):
            part = cgutils.gep_inbounds(builder, place, 0, index)
            _fill(part, field, call.pyapi.tuple_getitem(value, index), call)
    else:
        builder.store(call.unbox(kind, value).value, place)
