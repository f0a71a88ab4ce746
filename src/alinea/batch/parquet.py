"""Parquet. Only the text goes to the model; the other columns are copied when a file is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from alinea.batch.plan import Source
from alinea.errors import InputError
from alinea.extras import needing
from alinea.formats.json_lines import ADDED, no_text

with needing("parquet", "Parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_ROWS_A_READ = 64
_ROW_GROUP_BYTES = 32_000_000
_ROW_BYTES = 32  # What a row counts for in a slice beyond its text, which may be empty.
_TEXT_TYPES = (
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.null()),
)


def read_rows(source: Source, field: str) -> Iterator[tuple[int, dict[str, Any], int, int]]:
    """Each row's number, its text as bytes with any paragraphs it has, its size and position."""
    with _opened(source) as file:
        schema, total, number = file.schema_arrow, file.metadata.num_rows, 0
        texts = [column.name for column in schema if _holds_text(column.type)]
        if texts.count(field) != 1:
            raise no_text(field, texts)
        columns = [name for name in (field, ADDED) if name in schema.names]
        for batch in _batches(file, columns):
            # Bad UTF-8 would fail the whole batch here, so the worker decodes each row.
            raw = batch.set_column(0, field, batch[field].cast(pa.large_binary()))
            for row in raw.to_pylist():
                number += 1
                size = len(row[field] or b"") + _ROW_BYTES
                yield number, row, size, source.size * number // total


def write_rows(source: Source, paragraphs: Iterator[list[str] | None], stream: IO[bytes]) -> None:
    """Copies the file with a new column, leaving out the rows whose paragraphs are None."""
    with _opened(source) as file:
        kept = [column for column in file.schema_arrow if column.name != ADDED]
        added = pa.field(ADDED, pa.list_(pa.string()))
        schema = pa.schema([*kept, added], file.schema_arrow.metadata)
        with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
            group: list[Any] = []
            size = 0
            for batch in _batches(file, None):
                new = pa.array(islice(paragraphs, len(batch)), added.type)
                rows = pa.record_batch([*(batch[column.name] for column in kept), new], schema)
                group += _valid_runs(rows, new)
                size += rows.get_total_buffer_size()
                if size >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(group, schema))
                    group, size = [], 0
            if group:
                writer.write_table(pa.Table.from_batches(group, schema))


def _valid_runs(rows: Any, new: Any) -> Iterator[Any]:
    """Slices, since Arrow cannot filter columns of every type."""
    start = 0
    for end in [*(at for at, bad in enumerate(new.is_null().to_pylist()) if bad), len(rows)]:
        yield rows.slice(start, end - start)
        start = end + 1


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    try:
        with (
            source.path.open("rb") as stream,
            pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False) as file,
        ):
            if len(set(names := file.schema_arrow.names)) < len(names):
                raise InputError("two of its columns have the same name; rename one")
            yield file
    except pa.ArrowException as error:
        raise _damaged(error) from error


def _batches(file: Any, columns: list[str] | None) -> Iterator[Any]:
    try:
        # Older Arrow cannot make one batch of nested dictionaries from two row groups.
        for group in range(file.num_row_groups):
            yield from file.iter_batches(_ROWS_A_READ, [group], columns, use_threads=False)
    except OSError as error:  # Arrow's word for a damaged page, too.
        raise _damaged(error) from error


def _damaged(error: Exception) -> InputError:
    return InputError(f"it is not whole, readable Parquet: {str(error).splitlines()[0]}")


def _holds_text(kind: Any) -> bool:
    return (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT_TYPES
