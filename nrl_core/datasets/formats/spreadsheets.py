"""Parquet files and DataFrames."""

import io

import pandas as pd
from pyarrow import parquet

from nrl_core.datasets.files import File, reading_as
from nrl_core.datasets.limits import check_limit, check_shape
from nrl_core.datasets.table import ROW_INDEX, Table, from_frame


def read_parquet(file: File) -> pd.DataFrame:
    with reading_as(file.name, "Parquet"):
        source = parquet.ParquetFile(io.BytesIO(file.content))
        meta = source.metadata
        check_shape(file.name, meta.num_rows, meta.num_columns)
        sizes = (meta.row_group(group).total_byte_size for group in range(meta.num_row_groups))
        check_limit(file.name, "unpacked bytes", sum(sizes))
        return source.read().to_pandas()


def frame_table(name: str, frame: pd.DataFrame, keep_index: bool = False) -> Table:
    """A DataFrame as a table. An index of plain numbers is dropped, or kept last as a possible column of ids."""
    if frame.index.names != [None] or not pd.api.types.is_integer_dtype(frame.index):
        return from_frame(name, frame.reset_index(allow_duplicates=True))
    return from_frame(name, frame.assign(**{ROW_INDEX: frame.index}) if keep_index else frame)
