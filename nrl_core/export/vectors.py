"""The vectors, in the formats that other tools read. Every number comes back as the same float32."""

import io

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from nrl_core.analysis import node_table
from nrl_core.base.escaping import as_cells, as_words
from nrl_core.export import tables
from nrl_core.export.outcome import Outcome
from nrl_core.runs.run import Embedding


def _dimensions(vectors: np.ndarray) -> dict[str, np.ndarray]:
    return {f"dim_{number}": column for number, column in enumerate(np.ascontiguousarray(vectors.T))}


def _number_lines(vectors: np.ndarray, separator: str) -> bytes:
    buffer = io.BytesIO()
    csv.write_csv(pa.table(_dimensions(vectors)), buffer, csv.WriteOptions(include_header=False, delimiter=separator))
    return buffer.getvalue()


def as_csv(embedding: Embedding) -> bytes:
    return tables.as_csv({"id": np.array(embedding.ids, dtype=object), **_dimensions(embedding.vectors)})


def as_parquet(embedding: Embedding) -> bytes:
    buffer = io.BytesIO()
    parquet.write_table(pa.table({"id": embedding.ids, **_dimensions(embedding.vectors)}), buffer, use_dictionary=False)
    return buffer.getvalue()


def as_word2vec(embedding: Embedding) -> bytes:
    lines = zip(as_words(embedding.ids), _number_lines(embedding.vectors, " ").splitlines(), strict=True)
    return b"%d %d\n" % embedding.vectors.shape + b"".join(b"%s %s\n" % (word.encode(), row) for word, row in lines)


def projector_vectors(embedding: Embedding) -> bytes:
    return _number_lines(embedding.vectors, "\t")


def projector_metadata(outcome: Outcome) -> bytes:
    columns = node_table.classes_and_clusters(outcome.run, outcome.clusters) | node_table.own_columns(outcome.data)
    cells = [as_cells(values) if values.dtype == object else map(str, values) for values in columns.values()]
    return "".join(
        "\t".join(row) + "\n" for row in (as_cells(tables.texts(list(columns))), *zip(*cells, strict=True))
    ).encode()
